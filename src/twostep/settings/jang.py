"""Settings under the config key `jang`."""

from dataclasses import dataclass

from twostep.settings.base import Section


@dataclass(frozen=True)
class JangSettings(Section):
    pass
