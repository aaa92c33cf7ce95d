import pytest
from algorithms.lookalikes import simulate


@pytest.fixture(params=["simulated", "real"])
def problems(request):
    """A few (x, y, x_test, y_test)."""
    if request.param == "real":
        return request.getfixturevalue("real_inputs")[:6]
    return [simulate(0), simulate(1, width=1), simulate(2, 101, 3), simulate(3, 250, 14)]
