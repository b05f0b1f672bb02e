"""Reading a game that someone has written down or said aloud, and picking its moves."""
