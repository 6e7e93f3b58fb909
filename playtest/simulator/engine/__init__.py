"""One game at a time: asking the bots, chance, forks and the log."""
