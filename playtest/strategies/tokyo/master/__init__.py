"""The learned bot for King of Tokyo."""
