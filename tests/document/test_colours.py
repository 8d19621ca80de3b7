import pytest
from colorspacious import cspace_convert
from scipy.spatial.distance import pdist

from kmeans_gui.document.colours import CLUSTER_COLOURS, palette


@pytest.mark.parametrize("vision", [None, "protanomaly", "deuteranomaly", "tritanomaly"])
@pytest.mark.parametrize(("count", "least"), [(6, 10), (12, 10), (20, 7)])
def test_colours_stay_apart_under_colour_blindness(vision, count, least):
    colours = palette(list(CLUSTER_COLOURS[:count]))[:, :3] / 255
    if vision:
        space = {"name": "sRGB1+CVD", "cvd_type": vision, "severity": 100}
        colours = cspace_convert(colours, space, "sRGB1").clip(0, 1)
    assert pdist(cspace_convert(colours, "sRGB1", "CAM02-UCS")).min() > least
