"""The log as a transcript, in each format."""
