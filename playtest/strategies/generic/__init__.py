"""Ways of choosing that suit any game."""
