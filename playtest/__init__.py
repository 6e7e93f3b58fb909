"""Monte Carlo balance analysis for tabletop game designers. The public API is listed in docs/python.md."""

__version__ = "1.0.0"
