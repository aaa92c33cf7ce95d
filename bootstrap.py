"""Set up .venv from the lock file, then run the demo or the tests: `python3 bootstrap.py demo|test`."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
VENV = CHECKOUT / ".venv"
LOCK = CHECKOUT / "envs" / "requirements.lock"
PYTHON = str(VENV / "bin" / "python")
TASKS = {
    "setup": ["-c", "print('Ready. Run `source .venv/bin/activate` to use snakemake and twostep.')"],
    "demo": ["-m", "snakemake", "--cores", "2", "--configfile", "config/demo.yaml"],
    "test": ["-m", "pytest", "--numprocesses", "2", "--dist", "worksteal"],
}


def run(*arguments: str) -> None:
    path = f"{VENV / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}"
    if status := subprocess.call([PYTHON, *arguments], cwd=CHECKOUT, env=os.environ | {"PATH": path}):
        sys.exit(status)


def set_up() -> None:
    done = VENV / "installed"
    wanted = hashlib.sha256(LOCK.read_bytes() + (CHECKOUT / "pyproject.toml").read_bytes() + bytes(CHECKOUT))
    if done.exists() and done.read_text() == wanted.hexdigest():
        return
    print("Installing into .venv and compiling the kernels. This takes a few minutes, once.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=True)
    run("-m", "pip", "install", "--quiet", "--no-deps", "--requirement", str(LOCK), "--editable", ".")
    run("-m", "compileall", "-q", "src")
    run("-c", "from twostep.models.algorithms.registry import compile_kernels; compile_kernels()")
    done.write_text(wanted.hexdigest())


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("twostep needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(f"usage: python3 bootstrap.py {'|'.join(TASKS)} [further arguments]")
    set_up()
    run(*TASKS[sys.argv[1]], *sys.argv[2:])
