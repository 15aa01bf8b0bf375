import ast
import re
from dataclasses import replace
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

import flekta
import flekta.plugin
from flekta.analysis.analyser import Analyser
from flekta.analysis.discovery import Registry

CORE = Path(flekta.__file__).parent
PLUGIN = re.compile(r"flekta_(czech|english|german|hungarian|polish|slovak|turkish)\b.*")
NAMED = re.compile(r"cs|tr|sk|lt|(?i:czech|turkish|slovak|lithuanian)")
LANGUAGE = re.compile(r"(\w+\.)*_?(lang|language|language\.(code|name))(\.lower\(\))?")


def offences(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.alias(name=name) | ast.ImportFrom(module=str(name)) if PLUGIN.fullmatch(name):
                yield node
            case ast.Constant(str(text)) if PLUGIN.fullmatch(text) or NAMED.fullmatch(text):
                yield node
            case ast.Match(subject) if is_language(subject):
                yield node
            case ast.Compare(left, _, rest) if is_tested([left, *rest]):
                yield node
            case ast.Call(ast.Attribute(owner, "startswith"), rest) if is_tested([owner, *rest]):
                yield node


def is_language(node):
    return LANGUAGE.fullmatch(ast.unparse(node))


def is_tested(sides):
    """Whether a language stands against some literal string, or against a constant."""
    others = " ".join(ast.unparse(side) for side in sides if not is_language(side))
    return any(map(is_language, sides)) and re.search(r"'\w+'|^_?[A-Z_]+$", others)


@pytest.mark.parametrize(
    "source",
    [
        "import flekta_czech.training",
        "from flekta_turkish import fold",
        "import_module('flekta_slovak')",
        "FOLDS = {'tr': fold}",
        "if self.language.code in ('fi', 'et'): pass",
        "if lang in _AGGLUTINATIVE: pass",
        "language.code.startswith('pt')",
        "match language.name:\n case _: pass",
    ],
)
def test_the_search_finds_offences(source):
    assert list(offences(source))


def test_the_core_imports_no_plugin_and_names_no_language():
    files = list(CORE.rglob("*.py"))
    assert len(files) > 100
    found = [f"{f}:{node.lineno}" for f in files for node in offences(f.read_text("utf-8"))]
    assert found == []


def test_a_language_under_another_code_is_analysed_alike():
    turkish = flekta.load("tr")
    renamed = replace(turkish.language, code="qaa", name="Unknown")
    stranger = Analyser(renamed, turkish.backend, turkish.backend.load(renamed, None))
    text = "Prof. Işık, İZMİR'deki 2. Dünya Savaşı sergisi için geldi. Çocuklar okudu."

    def outline(analyser):
        sentences = analyser.analyze([text])[0].sentences
        return [([t.analysis for t in s], [c.kind for c in s.chunks]) for s in sentences]

    assert outline(stranger) == outline(turkish)


def test_the_whole_api_is_documented():
    page = (Path(__file__).parents[2] / "docs/guide/plugins.md").read_text(encoding="utf-8")
    assert [name for name in flekta.plugin.__all__ if not re.search(rf"`@?{name}\b", page)] == []


def test_a_plugin_of_another_version_is_named_so_even_if_it_cannot_load(tmp_path, monkeypatch):
    (tmp_path / "newer.py").write_text("from flekta.plugin import Novelty\nFLEKTA_API = 2\n")
    monkeypatch.syspath_prepend(tmp_path)
    plugins = Registry([EntryPoint("newer", "newer", "flekta")])
    assert "version 2 of the plugin API" in plugins.broken["newer"]
