"""Reads a line, in the light of the cast and recent talk, as actions, a question or narration."""
