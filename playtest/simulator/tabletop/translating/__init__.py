"""From an author's functions to functions of whole numbers alone, which numba can always compile.

Each expression's kind is worked out here, so what cannot be compiled is found in the author's own lines and terms.
"""
