import pytest

from twostep.data.build import build_cohort
from twostep.settings.cohort import CohortSettings, SimulationSettings


@pytest.fixture(scope="package")
def cohort():
    simulation = SimulationSettings(samples=240, genes=300, events=40, drugs=8)
    return build_cohort(CohortSettings(source="simulated", simulation=simulation), 1)
