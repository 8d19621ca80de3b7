"""How large points and magnets are drawn, in pixels, and the shapes that tell clusters apart."""

import numpy as np

SHAPES = ("circle", "square", "triangle", "diamond", "plus", "wedge", "star", "cross", "pentagon")
LARGEST_MAGNET = 18


def dot_diameter(count: int) -> float:
    return float(np.interp(count, (20, 200, 1000, 5000), (14, 8.5, 7, 4.5)))


def crowding(room: float) -> float:
    """How much of its usual size a dot keeps on a small plot."""
    return float(np.interp(room, (120, 340), (0.5, 1)))


def magnet_radius(count: int, points: int, room: float) -> int:
    """Smaller among many magnets or fine points, or on a small plot, so that they hide little."""
    by_count = np.interp(count, (6, 16, 60, 200), (LARGEST_MAGNET, 12, 10, 6))
    by_points = np.interp(points, (1000, 5000), (LARGEST_MAGNET, 13))
    by_room = np.interp(room, (120, 286, 468), (8, 11, LARGEST_MAGNET))
    return round(min(by_count, by_points, by_room))
