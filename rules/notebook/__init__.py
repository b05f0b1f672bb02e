"""What any game keeps beside its own rules: the world, counters, conditions and habits."""
