"""Numba compilation, with a cache that parallel jobs, different CPUs and read-only installs can share."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _cache_folder(source_folder: Path) -> Path:
    # Numba misses a change in a kernel that another file calls, and processes on different CPUs that fill one
    # folder at once can swap their machine code. So each version of the sources, on each CPU, has a folder.
    digest = hashlib.sha256(f"{numba.__version__} {binding.get_host_cpu_features().flatten()}".encode())
    for source in [Path(__file__), *sorted(source_folder.glob("*.py"))]:
        digest.update(source.read_bytes())
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("twostep"))
    return root / f"{source_folder.name}-{digest.hexdigest()[:16]}"


def kernel(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit` with the shared cache. A kernel may call only kernels from its own folder."""

    def compile_lazily(function: Function) -> Function:
        settings: Any = numba.config
        others_folder = settings.CACHE_DIR
        settings.CACHE_DIR = str(_cache_folder(Path(function.__code__.co_filename).parent))
        try:
            return cast(Function, numba.njit(**{"cache": True, "error_model": "numpy", **options})(function))
        finally:
            settings.CACHE_DIR = others_folder

    return compile_lazily
