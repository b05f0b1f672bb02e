"""What every rule system shares: dice, characters, scenes, turns, offers and revision."""
