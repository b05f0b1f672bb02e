"""Hearing a line: the one way in, for the prompt, `--json`, tests and other programs."""

from assistant.table.table import Table

__all__ = ["Table"]
