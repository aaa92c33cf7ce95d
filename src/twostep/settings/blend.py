"""Settings under the config key `blend`."""

from dataclasses import dataclass

from twostep.settings.base import Section


@dataclass(frozen=True)
class BlendSettings(Section):
    pass
