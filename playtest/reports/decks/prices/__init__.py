"""Finding prices, and writing them into the designer's own sheet."""
