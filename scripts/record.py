from typing import Any

from twostep.data.store import is_simulated
from twostep.files import read_json, write_json
from twostep.job import run
from twostep.layout import Results


def main(results: Results, config: Any, versions: Any, downloads: Any) -> None:
    inputs = downloads | read_json(results.stamp("record"))["files"]
    record = {"config": config, "versions": versions, "inputs": inputs, "simulated": is_simulated(results.cohort)}
    write_json(results.record, record)


run(main)
