"""The manual's commands, examples and links."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from support import CHECKOUT

PAGES = [CHECKOUT / "README.md", CHECKOUT / "config" / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def run(command, folder):
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-3000:]
    return done.stdout + done.stderr


def test_the_tutorial(tmp_path):
    folder = tmp_path
    for language, text in blocks(CHECKOUT / "docs" / "tutorial.md"):
        if language == "python":
            run([sys.executable, "-c", text], folder)
        elif language == "yaml":
            (folder / "config" / "config.yaml").write_text(text)
        else:
            for command in map(shlex.split, text.splitlines()):
                if command[0] == "cd":
                    folder /= command[1]
                else:
                    run(command, folder)
    assert "BRAF" in next(folder.glob("results/screen/report/**/a-*.html")).read_text()
    assert "ABCB1 (resistant)" in next(folder.glob("results/screen/report/**/b-*.html")).read_text()
    scores = pd.read_csv(folder / "scores.tsv", sep="\t").pivot(index="sample", columns="drug", values="score")
    assert scores.shape == (5, 2)
    braf, abcb1 = (
        pd.read_csv(folder / "new-mutation.csv", index_col=0).BRAF,
        pd.read_csv(folder / "new-expression.csv", index_col=0).ABCB1,
    )
    assert scores.A.corr(braf) > 0.9
    assert scores.B.corr(abcb1) < -0.7


def test_the_notebook_example(tmp_path):
    code = dict(blocks(CHECKOUT / "docs" / "method.md"))["python"]
    assert run([sys.executable, "-c", code], tmp_path).startswith("['gene3']")


def test_every_snakemake_command_plans_its_jobs(tmp_path):
    """As a dry run, which downloads nothing. tests/slurm has the cluster's commands."""
    lines = [
        line for page in PAGES for language, text in blocks(page) if language == "sh" for line in text.splitlines()
    ]
    commands = {tuple(shlex.split(line, comments=True)) for line in lines if line.startswith("snakemake")}
    commands = [command for command in sorted(commands) if "--profile" not in command]
    assert len(commands) >= 4
    run(["twostep", "init", "."], tmp_path)
    for command in commands:
        assert "import_cohort" in run([*command, "--dry-run"], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
