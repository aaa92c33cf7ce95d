"""The workflow's files, and a new project folder that uses them."""

from pathlib import Path

from twostep.errors import InputError

# A wheel carries the files inside the package; a checkout has them at its top.
_PACKAGE = Path(__file__).parent
FILES = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
WORKFLOW = str(FILES / "workflow" / "Snakefile")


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
