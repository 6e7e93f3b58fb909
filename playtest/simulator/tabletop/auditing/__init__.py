"""Random play of a game as it loads, to find faults, leaks and wrong translations."""
