"""Delimited text: decoding it, splitting it into cells, and reading its body quickly."""
