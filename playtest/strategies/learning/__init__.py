"""A network that learns any game by playing it, and judges positions."""
