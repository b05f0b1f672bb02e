"""Play at a prompt, or through a pipe."""
