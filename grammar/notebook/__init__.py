"""Sentences for what any game keeps: counters, gear, conditions, the world and the story."""
