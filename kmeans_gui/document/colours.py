"""The colours of clusters, the same on light and dark backgrounds."""

import numpy as np
from numpy.typing import NDArray

# Six of Okabe and Ito's, then each time the colour of middling lightness that is farthest in
# CAM02-UCS from all before it, under normal vision and the three dichromacies.
CLUSTER_COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#783858", "#C8D0A0",
    "#A00818", "#B0D0E0", "#B80888", "#9078F8", "#506848", "#A0B068", "#886070", "#D0A8B8",
    "#5028E0", "#70E860", "#689848", "#286080", "#C03018", "#F07090", "#9880C8", "#7050F8",
    "#687840", "#88A0C0", "#F8C020", "#B86090", "#58D0F8", "#C030A8", "#508060", "#902030",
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
