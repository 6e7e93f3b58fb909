"""A game in words, from nothing but the names in its State and its questions."""
