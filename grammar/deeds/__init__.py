"""From clauses to the rolls that they ask for."""
