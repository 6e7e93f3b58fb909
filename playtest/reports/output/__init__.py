"""From findings to files and the terminal."""
