"""Lines that speak to the assistant."""
