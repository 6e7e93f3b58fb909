"""Intervals and rankings, from counts. Nothing here plays or speaks."""
