"""Finding, reading and checking a strategy."""
