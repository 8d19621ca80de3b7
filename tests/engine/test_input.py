"""What the engine accepts, and what it says about the rest."""

import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from engine import KMeans
from tests.engine import oracle

NAN, INF = float("nan"), float("inf")


def spoiled(count, width, value):
    rows = oracle.awkward("blobs", count, width)
    rows[count - 2, width - 1] = rows[count - 1, 0] = value
    return rows


BAD_DATA = {
    "no rows": ([], "has no rows"),
    "no rows in an array": (np.empty((0, 2)), "has no rows"),
    "no columns": (np.empty((3, 0)), "row 0 (counting from 0) is empty"),
    "a number": (5, "must be rows of numbers, not 5"),
    "a path": ("iris.csv", "must be rows of numbers, not 'iris.csv'"),
    "ragged": ([[1, 2], [3, 4], [5]], "row 2 (counting from 0) has length 1"),
    "text": ([[1, 2], [3, "4"]], "row 1 (counting from 0) holds '4' in column 1"),
    "text array": (np.array([["1"], ["2"]]), "row 0 (counting from 0) holds"),
    "none": ([[1], [None]], "row 1 (counting from 0) holds None"),
    "nan": ([0, 1, NAN, 10, 11], "row 2 (counting from 0) holds nan"),
    "nan in rows": ([[0.0], [NAN]], "row 1 (counting from 0) holds nan"),
    "infinity": (np.float32([[0, 1], [2, -INF]]), "row 1 (counting from 0) holds -inf in column 1"),
    "late nan": (spoiled(5000, 2, NAN), "row 4998 (counting from 0) holds nan in column 1"),
    "late wide nan": (spoiled(999, 13, NAN), "row 997 (counting from 0) holds nan in column 12"),
    "too large": (spoiled(99, 5, 1e200), "row 97 (counting from 0) holds 1e+200 in column 4"),
    "huge integer": ([[1], [10**400]], "row 1 (counting from 0) holds 1000"),
    "masked": (np.ma.masked_equal([[1.0], [2.0]], 2), "row 1 (counting from 0) holds None"),
    "object": (np.array([[1], ["a"]], dtype=object), "row 1 (counting from 0) holds 'a'"),
    "complex": (np.array([[1j], [2]]), "row 0 (counting from 0) holds"),
    "dates": (np.array(["2020-01-01"], "datetime64[ns]"), "which is not a number"),
    "durations": (np.array([1, 2], "timedelta64[ns]"), "which is not a number"),
    "three axes": (np.ones((2, 2, 2)), "row 0 (counting from 0) holds [1.0, 1.0] in column 0"),
    "pandas gap": (pd.DataFrame({"a": [1, None]}), "row 1 (counting from 0) holds nan"),
    "pandas text": (pd.DataFrame({"a": [1], "b": ["x"]}), "holds 'x' in column 1"),
    "polars gap": (pl.DataFrame({"a": [1, None]}), "row 1 (counting from 0) holds nan"),
}


@pytest.mark.parametrize("case", BAD_DATA)
def test_bad_data_is_named_alike_by_every_back_end(backend, case):
    data, message = BAD_DATA[case]
    with pytest.raises(ValueError, match=re.escape(message)) as ours:
        KMeans(k=1, backend=backend).fit(data)
    with pytest.raises(ValueError) as textbook:
        KMeans(k=1, backend="python").fit(data)
    assert str(ours.value) == str(textbook.value)


@pytest.mark.parametrize("width", [2, 13])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("value", [NAN, INF, -1e141])
def test_predict_checks_its_rows_too(backend, width, metric, value):
    model = KMeans(k=2, metric=metric, backend=backend)
    model.fit(oracle.awkward("blobs", 20, width))
    with pytest.raises(ValueError, match="row 598 "):
        model.predict(spoiled(600, width, value))


@pytest.mark.parametrize("width", [2, 13])
def test_a_zero_row_has_no_direction(backend, width):
    rows = np.ones((4, width))
    rows[2] = 0
    with pytest.raises(ValueError, match=r"row 2 .* is all zeros"):
        KMeans(k=1, metric="cosine", backend=backend).fit(rows)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": 0}, "k is 0"),
        ({"k": 2.5}, "k is 2.5"),
        ({"k": 4}, "only 3 distinct points"),
        ({"k": 10**12}, "only 3 distinct points"),
        ({"max_iterations": -1}, "max_iterations is -1"),
        ({"metric": "taxi"}, "metric is 'taxi'"),
        ({"metric": "cosine", "update": "median"}, "has no median"),
        ({"init": [[1, 2, 3]]}, "start's rows have length 3"),
        ({"init": [[1, NAN]]}, "start's row 0"),
        ({"init": [[0, 0]], "metric": "cosine"}, "start's row 0"),
    ],
)
def test_a_bad_setting_is_named(backend, settings, message):
    with pytest.raises(ValueError, match=message):
        KMeans(backend=backend, **settings).fit([[1, 2], [3, 4], [5, 7]])


def test_predict_needs_a_fit_and_rows_like_it(backend):
    model = KMeans(k=1, backend=backend)
    with pytest.raises(ValueError, match="Call fit first"):
        model.predict([[1, 2]])
    model.fit([[1, 2]])
    with pytest.raises(ValueError, match="fitted on rows of length 2"):
        model.predict([1, 2])


def unaligned(rows):
    return np.frombuffer(b"\0" + rows.tobytes(), offset=1).reshape(rows.shape)


FORMS = {
    "lists": np.ndarray.tolist,
    "iterator": lambda rows: map(tuple, rows.tolist()),
    "list of arrays": list,
    "exact numbers": lambda rows: [[Decimal(a), *map(Fraction, b)] for a, *b in rows.tolist()],
    "column order": np.asfortranarray,
    "strided": lambda rows: np.repeat(rows, 2, axis=1)[:, ::2],
    "backwards": lambda rows: rows[::-1].copy()[::-1],
    "read-only": lambda rows: np.frombuffer(rows.tobytes()).reshape(rows.shape),
    "unaligned": unaligned,
    "big-endian": lambda rows: rows.astype(">f8"),
    "float32": np.float32,
    "float16": np.float16,
    "int8": np.int8,
    "objects": lambda rows: rows.astype(object),
    "nothing masked": np.ma.array,
    "pandas": pd.DataFrame,
    "polars": lambda rows: pl.DataFrame(rows, orient="row"),
}


@pytest.mark.parametrize("width", [2, 9])
@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_the_data_does_not_matter(backend, form, width):
    rows = oracle.awkward("ties", 70, width)
    model, plain = KMeans(seed=0, backend=backend), KMeans(seed=0, backend="python")
    model.fit(FORMS[form](rows))
    plain.fit(rows.tolist())
    assert np.array(model.centroids).tolist() == plain.centroids
    assert list(model.labels) == list(model.predict(FORMS[form](rows))) == plain.labels


@pytest.mark.parametrize("width", [2, 9])
@pytest.mark.parametrize(("metric", "update", "squared"), oracle.OBJECTIVES)
def test_the_callers_data_is_left_alone(backend, width, metric, update, squared):
    rows = oracle.awkward("blobs", 50, width)
    before = rows.copy()
    KMeans(metric=metric, update=update, init=rows[:3], backend=backend).fit(rows)
    assert rows.flags.writeable
    assert (rows == before).all()
