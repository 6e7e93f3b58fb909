"""What an author writes with, and how it behaves when the rules run as Python."""
