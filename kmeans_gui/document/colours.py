"""The colours of clusters, the same on light and dark backgrounds."""

import numpy as np
from numpy.typing import NDArray

# Six of Okabe and Ito's, then each time the colour of middling lightness that is farthest in
# CAM02-UCS from all before it, under normal vision and the three dichromacies.
CLUSTER_COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#902060", "#B0C080",
    "#705020", "#9078F8", "#986080", "#B83050", "#709848", "#286848", "#685080", "#4838E0",
    "#F07088", "#9880C8", "#88C8B0", "#E8A0C8", "#88B058", "#B820A0", "#8850F8", "#B05830",
    "#C090C8", "#984868", "#20D0E8", "#98C850", "#68B098", "#8098F8", "#9870A0", "#D88818",
)  # fmt: skip
UNASSIGNED = "#8B95A7"
LIKELIEST = "#7C2BE8"
ODDS_LEVELS = 24

Palette = NDArray[np.uint8]  # a row of red, green, blue and opacity for each colour


def cluster_colour(cluster: int) -> str:
    return CLUSTER_COLOURS[cluster % len(CLUSTER_COLOURS)]


def palette(colours: list[str], opacity: int = 225) -> Palette:
    return np.array([[*bytes.fromhex(colour[1:]), opacity] for colour in colours], np.uint8)


def odds_palette() -> Palette:
    """From a faint grey for a point that cannot be drawn to a strong violet for the likeliest."""
    ends = palette([UNASSIGNED], 70)[0], palette([LIKELIEST], 255)[0]
    return np.linspace(*ends, ODDS_LEVELS).astype(np.uint8)
