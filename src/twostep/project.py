"""The workflow's files, and a new project folder that uses them."""

import hashlib
from contextlib import suppress
from pathlib import Path

from twostep.errors import InputError

# A wheel carries the files inside the package; a checkout has them at its top.
_PACKAGE = Path(__file__).parent
FILES = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
WORKFLOW = str(FILES / "workflow" / "Snakefile")


def link_package(folder: Path) -> Path:
    """A folder for PYTHONPATH that holds this package and none of the libraries that are installed beside it."""
    holder = folder / f"package-{hashlib.sha256(bytes(_PACKAGE)).hexdigest()[:8]}"
    holder.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        (holder / "twostep").symlink_to(_PACKAGE)
    return holder


def create_project(folder: Path) -> list[Path]:
    """Write a Snakefile, configs and profiles. Nothing is written if that would replace a file."""
    copied = [*sorted(FILES.glob("config/*")), *sorted(FILES.glob("profiles/*/config.yaml"))]
    contents = {folder / file.relative_to(FILES): file.read_text(encoding="utf-8") for file in copied}
    snakefile = (FILES / "Snakefile").read_text(encoding="utf-8").replace('"workflow/Snakefile"', "WORKFLOW")
    contents[folder / "Snakefile"] = f"from twostep.project import WORKFLOW\n\n\n{snakefile}"
    if taken := [str(path) for path in contents if path.exists()]:
        raise InputError(f"Nothing was written, because these exist: {', '.join(taken)}. Choose another folder.")
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")
    return list(contents)
