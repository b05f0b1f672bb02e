"""The table that joins grammar, rules and saves, and everything that a person sees."""
