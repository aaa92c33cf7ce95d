import os
from pathlib import Path

for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real data, which the project may not redistribute."""
    folder = Path(os.environ.get("TWOSTEP_TEST_DATA", CHECKOUT.parent / "shared" / "data")).resolve()
    if not (folder / "kusch2020").is_dir():
        pytest.skip(f"the real data is not in {folder}; set TWOSTEP_TEST_DATA")
    return folder
