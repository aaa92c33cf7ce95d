from typing import Any

from twostep.data.store import is_simulated
from twostep.files import read_json, write_json
from twostep.job import run
from twostep.layout import Results
from twostep.provenance import versions_of


def main(results: Results, config: Any, installed: dict[str, str], downloads: Any) -> None:
    inputs = downloads | read_json(results.stamp("record"))["files"]
    # Under conda, the jobs' libraries are not those of the Snakemake that started them.
    versions = installed | versions_of(installed.keys() - {"twostep"})
    record = {"config": config, "versions": versions, "inputs": inputs, "simulated": is_simulated(results.cohort)}
    write_json(results.record, record)


run(main)
