"""The attribute and skill draws of the LARP Ask Again Later."""
