"""Writing a language's files from the templates."""

from __future__ import annotations

import json
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(path: Path, template: str | None = None, **values: object) -> None:
    """By default, the template is the one that is named like the file."""
    templates = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["literal"] = lambda value: json.dumps(value, ensure_ascii=False)
    page = templates.get_template(f"{template or path.name}.jinja")
    path.parent.mkdir(exist_ok=True)
    path.write_text(page.render(**values), encoding="utf-8")
