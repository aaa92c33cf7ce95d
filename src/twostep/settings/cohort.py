"""Settings under the config key `cohort`."""

from dataclasses import dataclass

from twostep.settings.base import Section


@dataclass(frozen=True)
class CohortSettings(Section):
    pass
