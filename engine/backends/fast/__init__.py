"""The fast back end: threaded Numba kernels that give the textbook's answers."""

from engine.backends.fast.points import label, load

__all__ = ["label", "load"]
