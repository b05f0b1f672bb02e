"""The model's lines, and the program that trains it. None of this is in the wheel."""
