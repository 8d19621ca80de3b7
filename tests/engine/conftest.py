import os

import pytest

from engine.backends import BACKENDS

# On Spark these tests take many minutes, so they run on request. tests/spark holds a quick set.
ON_SPARK = os.environ.get("KMEANS_SPARK_TESTS") == "all"


@pytest.fixture(params=[name for name in BACKENDS if name != "spark" or ON_SPARK])
def backend(request):
    return request.param
