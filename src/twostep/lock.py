"""One run at a time in a results folder."""

import fcntl
import os

from twostep.errors import InputError
from twostep.layout import Results


def lock(results: Results) -> None:
    """Hold the folder until this process ends. The system frees it even after a kill, so none goes stale."""
    results.work.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(results.work / "lock", os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise InputError(
            f"Another run is using {results.root}. Wait for it to end, or give this run another `name`."
        ) from None
