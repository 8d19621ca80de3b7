"""Figures and animations. matplotlib is imported only when something is drawn."""
