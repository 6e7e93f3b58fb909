"""People against the bots: the dialogue, the saved game, and what their choices cost."""
