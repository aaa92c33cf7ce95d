"""What a run was made from."""

import platform
import re
from importlib.metadata import requires, version


def versions() -> dict[str, str]:
    needed = [re.split(r"[^\w-]", line)[0] for line in requires("twostep") or [] if "extra ==" not in line]
    return {"python": platform.python_version(), **{name: version(name) for name in ["twostep", *needed]}}
