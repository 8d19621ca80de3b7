import pytest

from engine.backends import BACKENDS


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param
