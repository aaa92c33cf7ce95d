"""The `twostep` command. Each subcommand imports what it needs, so that the others start quickly."""

import argparse
import os
import shlex
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from twostep.errors import InputError
from twostep.names import DATA_TYPES


def _init(arguments: argparse.Namespace) -> None:
    from twostep.project import create_project

    create_project(arguments.folder)
    print(f"Wrote a project. Try the demo:\n  cd {shlex.quote(str(arguments.folder))}")
    print("  snakemake --cores 2 --configfile config/demo.yaml")


def _check(arguments: argparse.Namespace) -> None:
    from twostep.check import check_project
    from twostep.config import read_config

    named = [path.resolve() for path in [*arguments.config, *arguments.configfile]]
    os.chdir(arguments.directory)
    print(check_project(read_config(named or [Path("config/config.yaml")])))


def _predict(arguments: argparse.Namespace) -> None:
    from twostep.prediction.command import predict

    files = {name: path for name in DATA_TYPES if (path := getattr(arguments, name))}
    files |= {name: Path(path) for name, path in arguments.extra}
    predict(arguments.results, files, arguments.drugs, arguments.output)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="twostep", description="The studies themselves are run by `snakemake`.")
    parser.add_argument("--version", action="version", version=version("twostep"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="write a project folder with a Snakefile and configs")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.set_defaults(run=_init)

    check = commands.add_parser("check", help="validate a config and its files")
    check.add_argument("config", type=Path, nargs="*", help="default: config/config.yaml")
    check.add_argument("--configfile", type=Path, nargs="+", default=[], help="the same, as snakemake spells it")
    check.add_argument("--directory", type=Path, default=Path(), help="the folder that paths in the config start from")
    check.set_defaults(run=_check)

    predict = commands.add_parser("predict", help="score new samples with the recommended model")
    predict.add_argument("results", type=Path, metavar="RESULTS", help="results/<name> of a finished run")
    for name in DATA_TYPES:
        predict.add_argument(f"--{name}", type=Path, metavar="FILE", help=f"the new samples' {name} table")
    predict.add_argument(
        "--extra", nargs=2, action="append", default=[], metavar=("TYPE", "FILE"), help="a data type of your own"
    )
    predict.add_argument("--drugs", nargs="+", metavar="DRUG", help="default: all drugs of the run")
    predict.add_argument("--output", type=Path, required=True, metavar="OUT.tsv")
    predict.set_defaults(run=_predict)
    return parser


def main(command_line: Sequence[str] | None = None) -> None:
    arguments = _parser().parse_args(command_line)
    try:
        arguments.run(arguments)
    except (InputError, OSError) as error:
        sys.exit(f"twostep: {error}")
