"""Dice, damage and points."""
