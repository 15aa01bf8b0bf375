"""Every public name is documented, its examples run, and the reference pages are up to date."""

import doctest
import inspect
import shutil

import pytest

import flekta
import flekta.plugin
from tools import reference

PUBLIC = {
    name: value
    for module in (flekta, flekta.plugin)
    for name in module.__all__
    if reference.is_ours(value := getattr(module, name))
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_explains_its_parameters_and_has_an_example_that_runs(
    name, samples, tmp_path, monkeypatch
):
    value = PUBLIC[name]
    docstring = inspect.getdoc(value)
    assert ">>>" in docstring
    if inspect.isroutine(value):
        parameters = docstring.partition("Parameters\n")[2]
        assert [own for own in inspect.signature(value).parameters if own not in parameters] == []
    shutil.copytree(samples, tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for test in doctest.DocTestFinder().find(value, name, globs={"flekta": flekta}):
        runner.run(test)
    assert runner.failures == 0


def test_the_reference_pages_are_up_to_date():
    stale = [
        path.name for path, text in reference.pages().items() if path.read_text("utf-8") != text
    ]
    assert not stale, "Run: make docs"
