"""Runs the docs' `python` blocks, and the `flekta` lines of their `sh` blocks, page by page."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "corpora" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    text = page.read_text(encoding="utf-8")
    for kind, code in re.findall(r"^```(python|sh)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if kind == "python":
            yield kind, code
        else:
            lines = code.replace("\\\n", " ").splitlines()
            yield from ((kind, line) for line in lines if line.startswith("flekta "))


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=name)
def test_examples_run(page, samples, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {}
    for kind, code in examples(page):
        if kind == "python":
            exec(compile(code, name(page), "exec"), namespace)
        else:
            done = subprocess.run(["bash", "-o", "pipefail", "-c", code], capture_output=True)
            assert done.returncode == 0, (code, done.stderr.decode())


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=name)
def test_links_lead_somewhere_and_tables_are_filled(page):
    text = page.read_text(encoding="utf-8")
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", re.sub(r"(?s)```.*?```", "", text))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert re.findall(r"<!-- table: (\S+) -->\n<!-- end -->", text) == []
