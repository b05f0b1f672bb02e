"""The trained judge, and the ranking of readings."""
