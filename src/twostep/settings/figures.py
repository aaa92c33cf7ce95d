"""Settings under the config key `figures`."""

from dataclasses import dataclass

from twostep.settings.base import Section


@dataclass(frozen=True)
class FigureSettings(Section):
    pass
