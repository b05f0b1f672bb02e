"""The d20 moves game, which descends from Monster of the Week."""
