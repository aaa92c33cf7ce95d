"""Writes config/README.md from the settings classes: `python docs/reference.py`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from twostep.config import Config

PAGE = Path(__file__).parents[1] / "config" / "README.md"
INTRODUCTION = """\
# Config

`snakemake` reads `config/config.yaml` in the working folder, or the files given with `--configfile` in its place.
`--config key=value` overrides either. Every key is optional, an unknown key is an error, and a relative path starts
from the working folder. `twostep check` validates a config and its files without running anything.

```yaml
name: my-screen
drugs: [Nutlin-3a, docetaxel]
cohort: {source: files, response: auc.csv, response_metric: auc, expression: rna.tsv, tissue: tissue.csv}
first_step: {test_on: values}
```

<!-- docs/reference.py writes this page from src/twostep/settings/. -->
"""


def _sections(name: str, schema: Any, defaults: Any, definitions: Any) -> Iterator[str]:
    rows, nested = [], []
    for key, field in schema["properties"].items():
        options = [field, *field.get("anyOf", []), field.get("additionalProperties") or {}, field.get("items", {})]
        options += [definitions[option["$ref"].split("/")[-1]] for option in options if "$ref" in option]
        inner = next((option for option in options if "properties" in option), None)
        choices = ", ".join(f"`{value}`" for option in options for value in option.get("enum", []))
        default = (defaults or {}).get(key, field.get("default"))
        if inner:
            named = "additionalProperties" in field
            nested.append((f"{name}.{key}{'.<name>' if named else ''}".lstrip("."), inner, None if named else default))
        if "description" in field:
            shown = "" if default is None else "`" + json.dumps(default, ensure_ascii=False).replace('"', "") + "`"
            text = " ".join(field["description"].split()).replace("|", "\\|")
            rows.append(f"| `{key}` | {shown} | {text}{f' Choices: {choices}.' if choices else ''} |")
    title = f"`{name}`" if name else "Top level"
    yield "\n".join([f"## {title}", "", "| key | default | meaning |", "|---|---|---|", *rows, ""])
    for section in nested:
        yield from _sections(*section, definitions)


def config_page() -> str:
    adapter = TypeAdapter(Config)
    schema, defaults = adapter.json_schema(), adapter.dump_python(Config(), mode="json") | {"drugs": "all"}
    return "\n".join([INTRODUCTION, *_sections("", schema, defaults, schema["$defs"])])


if __name__ == "__main__":
    PAGE.write_text(config_page(), encoding="utf-8")
