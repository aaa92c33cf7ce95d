"""Settings under the config key `cytotoxic`."""

from dataclasses import dataclass

from twostep.settings.base import Section


@dataclass(frozen=True)
class CytotoxicSettings(Section):
    pass
