"""Random play of an author's own Python, as the game loads."""
