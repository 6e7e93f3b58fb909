"""Many games: tasks, threads, clusters and checkpoints."""
