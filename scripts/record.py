from typing import Any

from twostep.files import read_json, write_json
from twostep.job import run
from twostep.layout import Results
from twostep.provenance import versions_of


def main(results: Results, target: str, config: Any, installed: dict[str, str], downloads: Any) -> None:
    inputs = downloads[target] | read_json(results.stamp("record"))["files"]
    # Under conda, the jobs' libraries are not those of the Snakemake that started them.
    versions = installed | versions_of(installed.keys() - {"twostep"})
    simulated = config["cohort"]["source"] == "simulated"
    record = {"config": config, "versions": versions, "inputs": inputs, "simulated": simulated}
    write_json(results.record(target), record)


run(main)
