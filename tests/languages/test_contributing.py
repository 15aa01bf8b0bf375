"""Follows CONTRIBUTING.md with the real pip, in an environment that is thrown away."""

import os
import re
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

GUIDE = (Path(__file__).parents[2] / "CONTRIBUTING.md").read_text(encoding="utf-8")


@pytest.fixture
def shell(tmp_path):
    """Its environment sees what ours has installed, and installs only into itself."""
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    (site,) = home.glob("lib/*/site-packages")
    ours = sysconfig.get_path("purelib")
    (site / "ours.pth").write_text(f"import site; site.addsitedir({ours!r})\n")
    commands = "".join(f'{n}() {{ python -Pm {n} "$@"; }}\n' for n in ("flekta", "pip", "pytest"))
    variables = {
        "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one the wrong way round.
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }

    def run(script, status=0):
        done = subprocess.run(
            ["bash", "-ec", commands + script],
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def follow(heading, shell, folder):
    """Writes the section's files, runs its commands, and gives the words that they print."""
    section = GUIDE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    for name, content in re.findall(r"(?s)In `(\S+)`:\n\n```\w+\n(.*?)```", section):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    return set(shell("".join(re.findall(r"(?s)```sh\n(.*?)```", section))).split())


def test_a_language_from_treebank_to_wheel_and_away(shell, tmp_path, basque, samples):
    shutil.copy(basque, tmp_path)
    assert {"katu", "mendi", "passed"} <= follow("A new language from a treebank", shell, tmp_path)
    follow("Building and publishing the wheel", shell, tmp_path)
    assert (tmp_path / "dist" / "flekta_basque-0.1.0-py3-none-any.whl").is_file()

    shutil.copy(samples / "tr-sample.train.csv", tmp_path / "news.csv")
    shell("flekta train news.csv --lang eu -o news.flekta; pip uninstall --yes flekta-basque")
    assert not list(tmp_path.glob("environment/**/flekta_basque*"))
    assert "install the package 'flekta-basque'" in shell("flekta classify news.flekta --text a", 2)


def test_a_plugin_of_one_hook(shell, tmp_path):
    assert {"hundo", "vidi", "kato"} <= follow("A plugin of one hook", shell, tmp_path)


def test_a_back_end_for_another_language(shell, tmp_path):
    printed = follow("A new back end for someone else's language", shell, tmp_path)
    assert {"odstavec", "platit", "VERB", "passed"} <= printed
