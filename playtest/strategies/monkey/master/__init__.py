"""The learned bot for Versatile Monkey."""
