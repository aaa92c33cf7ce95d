"""Runs a script's `main` as a job.

The command is `script.py RESULTS [wildcard=value ...] LOG`. `main` gets the results folder, the wildcards and the
settings in the job's stamp. A job can see no other settings, so it cannot depend on one without rerunning.
"""

import gc
import resource
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import is_dataclass
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from twostep.errors import InputError
from twostep.files import read_json
from twostep.layout import Results


def restore(hint: Any, value: Any) -> Any:
    """Rebuild validated settings from JSON. Importing pydantic for it would double a short job's time."""
    origin, parts = get_origin(hint), get_args(hint)
    if value is None:
        return None
    if origin is Annotated or (origin in (Union, UnionType) and parts[1:] == (type(None),)):
        return restore(parts[0], value)
    if isinstance(hint, type) and is_dataclass(hint):
        hints = get_type_hints(hint)
        return hint(**{name: restore(hints[name], item) for name, item in value.items()})
    if isinstance(value, dict):
        return {name: restore(parts[1], item) for name, item in value.items()} if origin is dict else value
    if isinstance(value, list):
        return tuple(restore(parts[0], item) if origin is tuple else item for item in value)
    if hint in (Path, int) or (isinstance(hint, type) and issubclass(hint, Enum)):
        return hint(value)
    return value


def run(main: Callable[..., None]) -> None:
    gc.freeze()  # searching the imported libraries for garbage would take a tenth of a job
    script, root, *pairs, log_path = sys.argv
    name, results = Path(script).stem, Results(Path(root))
    wildcards = dict(pair.split("=", 1) for pair in pairs)
    given = read_json(results.stamp(name))["settings"] | wildcards
    hints = get_type_hints(main)
    with Path(log_path).open("w", encoding="utf-8") as log:
        try:
            with redirect_stdout(log), redirect_stderr(log):
                main(results, **{key: restore(hints[key], value) for key, value in given.items()})
        except Exception as error:
            expected = isinstance(error, InputError | OSError)
            cause = error if expected else traceback.format_exception_only(error)[-1].strip()
            message = f"{_describe(name, results, wildcards)} failed: {cause}"
            print(f"\n{message}\n", file=sys.stderr)
            print(message if expected else f"{traceback.format_exc()}\n{message}", file=log)
            sys.exit(1)
        print(_cost(), file=log)
    gc.freeze()  # and so would the last search, at exit


def _cost() -> str:
    """The last line of each log: what to base a cluster's requests on."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return f"cost: {usage.ru_utime + usage.ru_stime:.3f} CPU s, {megabytes:.0f} MB"


def _describe(job: str, results: Results, wildcards: dict[str, str]) -> str:
    if "drug" in wildcards and (stored := results.cohort.drug(wildcards["drug"])).exists():
        wildcards = wildcards | {"drug": read_json(stored)["name"]}
    return ", ".join([f"twostep: {job}", *(f"{key} {value}" for key, value in wildcards.items())])
