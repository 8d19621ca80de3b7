"""Writes figures, animations and tables. No Qt."""
