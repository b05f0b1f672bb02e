"""No-Dice RPG with its Abilities extension."""
