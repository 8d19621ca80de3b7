"""The fast back end: threaded Numba kernels that give the textbook's answers."""

from engine.backends.fast.points import Points as load

__all__ = ["load"]
