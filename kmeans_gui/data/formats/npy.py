"""NumPy's .npy files. Pickled objects are refused, since loading them would run their code."""

import io
import math

import numpy as np
from numpy.lib import format as npy

from kmeans_gui.data.arrays import table_of_array
from kmeans_gui.data.errors import DataError, damaged
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Table
from kmeans_gui.progress import Progress


def read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    file = io.BytesIO(source.content)
    with damaged(source.name, "a NumPy file"):
        first = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if first else npy.read_array_header_2_0
        shape, by_column, dtype = read_header(file)
        if dtype.hasobject:
            raise DataError(
                f"{source.name} holds pickled Python objects, which are never loaded. "
                "Save it as an array of numbers: numpy.save(path, array.astype(float))."
            )
        # A view of the bytes, so that a header cannot ask for more memory than the file has.
        flat = np.frombuffer(source.content, dtype, math.prod(shape), file.tell())
        array = flat.reshape(shape, order="F" if by_column else "C")
    return table_of_array(source.name, array, progress)
