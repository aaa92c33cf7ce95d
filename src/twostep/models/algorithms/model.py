"""What the families of algorithms have in common."""

from typing import TypeAlias

from twostep.arrays import Array

Parameters: TypeAlias = dict[str, Array]
