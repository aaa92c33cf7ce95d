"""What a run was made from."""

import platform
import re
from collections.abc import Iterable
from importlib.metadata import requires, version


def versions() -> dict[str, str]:
    needed = [re.split(r"[^\w-]", line)[0] for line in requires("twostep") or [] if "extra ==" not in line]
    return versions_of(["python", "twostep", *needed])


def versions_of(names: Iterable[str]) -> dict[str, str]:
    return {name: platform.python_version() if name == "python" else version(name) for name in names}
