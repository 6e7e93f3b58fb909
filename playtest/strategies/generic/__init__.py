"""What the bots of any game can use."""
