"""Runs the docs' `python` blocks, and the `flekta` lines of their `sh` blocks, page by page.

A `text` block straight after an `sh` block must be what its commands print.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "corpora" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


BLOCK = re.compile(
    r"^```(python|sh)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE
)


def examples(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def printed_by(commands):
    printed = ""
    for line in commands.replace("\\\n", " ").splitlines():
        if re.match(r"(.*\| )?flekta ", line):
            command = ["bash", "-o", "pipefail", "-c", line]
            done = subprocess.run(command, capture_output=True, encoding="utf-8")
            assert done.returncode == 0, (line, done.stderr)
            printed += done.stderr + done.stdout
    return printed


def missing_lines(shown, printed):
    """A page may leave things out with `...`. Figures may differ in another library's version."""

    def outline(text):
        return " ".join(re.sub(r"\d+\.\d+|\d+(?=%)", "0", text).split())

    pieces = [piece for line in shown.splitlines() for piece in re.split(r"\.\.\.|…", line)]
    return [piece for piece in pieces if outline(piece) not in outline(printed)]


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=name)
def test_examples_run(page, samples, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {}
    for kind, code, shown in examples(page):
        if kind == "python":
            exec(compile(code, name(page), "exec"), namespace)
        elif printed := printed_by(code):
            assert missing_lines(shown, printed) == [], printed


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=name)
def test_links_lead_somewhere_and_tables_are_filled(page):
    text = page.read_text(encoding="utf-8")
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", re.sub(r"(?s)```.*?```", "", text))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert re.findall(r"<!-- table: (\S+) -->\n<!-- end -->", text) == []
