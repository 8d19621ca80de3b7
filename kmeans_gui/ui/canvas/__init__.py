"""The plot of points and magnets."""
