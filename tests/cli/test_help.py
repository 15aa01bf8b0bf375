import re

import pytest
import typer
from typer.testing import CliRunner

from flekta.cli.app import app


def paths(command, path=()):
    yield path
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from paths(subcommand, (*path, name))


@pytest.mark.parametrize("path", list(paths(typer.main.get_command(app))), ids=" ".join)
def test_help_names_no_python_type(path):
    shown = CliRunner().invoke(app, [*path, "--help"]).stdout
    assert shown.startswith("Usage: ")
    assert not re.search(r"<\w+(\[\w+\])?>|x>=", shown)


def test_help_shows_choices_and_defaults():
    shown = " ".join(CliRunner().invoke(app, ["export", "--help"]).stdout.split())
    assert "[OPTIONS] [CORPUS...]" in shown
    assert "--to arff|svmlight" in shown
    assert "Default: tfidf." in shown
    assert "Default: detected." in shown


def test_a_required_option_is_enforced(samples):
    result = CliRunner().invoke(app, ["train", str(samples / "cs-sample.train.csv"), "-l", "cs"])
    assert result.exit_code == 2
    assert "Missing option '--output'" in result.stderr
