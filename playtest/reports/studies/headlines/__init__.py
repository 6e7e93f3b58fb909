"""Judging and wording the headline figures, which several studies and commands measure."""
