"""The wheel, outside the checkout."""

import os
import re
import subprocess
import sys
import tomllib
import zipfile

import pytest
import yaml
from support import CHECKOUT, snakemake, table_bytes, write_small_study


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An environment in which `twostep` is the wheel's, unpacked into a read-only folder with a space in its name."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    site = folder / "site packages"
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(site)
    subprocess.run(["chmod", "-R", "a-w", site], check=True)
    before = sorted(site.rglob("*"))
    yield os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    assert sorted(site.rglob("*")) == before  # root could write in spite of the permissions
    subprocess.run(["chmod", "-R", "u+w", site], check=True)


def twostep(*arguments, env):
    command = [sys.executable, "-c", "from twostep.cli import main; main()", *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True)


def test_a_new_project_gives_the_checkouts_tables(installed, small_run, tmp_path):
    folder = tmp_path / "my project"
    assert twostep("init", folder, env=installed).returncode == 0
    assert twostep("check", folder / "config/demo.yaml", env=installed).stdout.startswith("Simulated cohort")
    config = write_small_study(folder)
    done = snakemake(folder, "--printshellcmds", config=config, snakefile=folder / "Snakefile", env=installed)
    assert "site packages/twostep/bundled/scripts/first_step.py" in done.stdout
    assert f"Report: {folder}/results/small/report/index.html" in done.stdout
    assert table_bytes(folder) == table_bytes(small_run)


def test_init_replaces_nothing(installed, tmp_path):
    (tmp_path / "Snakefile").write_text("mine")
    refused = twostep("init", tmp_path, env=installed)
    assert "Nothing was written" in refused.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_the_workflow_as_a_module(small_run, tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "config.yaml").write_text("a key of the outer workflow: 1")
    (tmp_path / "twostep.yaml").write_text(yaml.safe_dump({"twostep": write_small_study(tmp_path)}))
    manual = (CHECKOUT / "docs" / "install.md").read_text()
    (tmp_path / "Snakefile").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    snakemake(tmp_path, "twostep_tables", snakefile=tmp_path / "Snakefile")
    tables, expected = table_bytes(tmp_path), table_bytes(small_run)
    assert tables == {name: expected[name] for name in tables}


def test_the_catalogs_entry_point(tmp_path):
    done = snakemake(tmp_path, "--dry-run", snakefile=CHECKOUT / "workflow" / "Snakefile")
    assert "import_cohort" in done.stdout
    assert "report_pages" in done.stdout


def test_the_lock_file_and_the_conda_environment_follow_the_dependencies():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    *conda, pip = yaml.safe_load((CHECKOUT / "envs" / "environment.yaml").read_text())["dependencies"]
    assert set(project["dependencies"]) <= {line.replace("-base", "") for line in conda + pip["pip"]}
    wanted = [
        *project["dependencies"],
        *(line for extra in project["optional-dependencies"].values() for line in extra),
    ]
    lock = (CHECKOUT / "envs" / "requirements.lock").read_text()
    assert not [line for line in wanted if f"\n{re.split('[<>=]', line)[0].lower()}==" not in lock]
