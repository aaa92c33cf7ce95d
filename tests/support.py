"""Running the workflow as a user does."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).parents[1]


def snakemake_command(folder, *arguments, config=None, snakefile=CHECKOUT / "Snakefile"):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "snakemake", *map(str, arguments), "--snakefile", str(snakefile)]
    command += ["--directory", str(folder)] + ([] if "--cores" in arguments else ["--cores", "2"])
    if config is not None:
        path = folder / f"{config.get('name', 'gdsc')}.yaml"
        path.write_text(yaml.safe_dump(config))
        command += ["--configfile", str(path)]
    return command


def snakemake(folder, *arguments, config=None, check=True, snakefile=CHECKOUT / "Snakefile", **options):
    """The finished process, with all that it printed in `stdout`."""
    command = snakemake_command(folder, *arguments, config=config, snakefile=snakefile)
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert not check or done.returncode == 0, done.stdout[-6000:]
    return done


def finished_jobs(done):
    """How many jobs of each rule a run finished."""
    return Counter(re.findall(r"^Finished jobid: \d+ \(Rule: (\w+)\)", done.stdout, re.MULTILINE))
