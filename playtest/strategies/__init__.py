"""The bots, and how one is found, loaded and tuned."""
