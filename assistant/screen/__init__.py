"""The players' screen: a live page, served from the running game."""
