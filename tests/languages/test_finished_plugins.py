"""Each way to install a finished plugin gives the files that its own tests pass with.

`make test` installs them all from this clone, and runs those tests.
"""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from flekta.analysis.treebank_catalogue import finished_plugins

ROOT = Path(__file__).parents[2]
FOLDERS = [ROOT / plugin.folder for plugin in finished_plugins().values()]


def files_of(package):
    paths = (path for path in package.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(package): path.stat().st_size for path in paths if path.is_file()}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the plugins. Their models are cut short, as packing them takes seconds."""

    def copy(source, target):
        with Path(source).open("rb") as file:
            Path(target).write_bytes(file.read(50_000))

    place = tmp_path_factory.mktemp("clone")
    for folder in FOLDERS:
        shutil.copytree(folder, place / "plugins" / folder.name, copy_function=copy)
    shutil.copy(ROOT / ".gitignore", place)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in "init -q", "add .", "commit -qm Plugins":
        subprocess.run([*git, *command.split()], cwd=place, check=True)
    return place


def wheels(clone):
    builders = (WheelBuilder(str(clone / "plugins" / folder.name)) for folder in FOLDERS)
    return [next(iter(b.build(directory=str(clone), versions=["standard"]))) for b in builders]


def git_urls(clone):
    return [f"git+{clone.as_uri()}#subdirectory=plugins/{folder.name}" for folder in FOLDERS]


def test_every_separate_plugin_is_listed():
    assert {path.parent for path in ROOT.glob("plugins/*/pyproject.toml")} == set(FOLDERS)


@pytest.mark.parametrize("plugin", finished_plugins().values(), ids=finished_plugins())
def test_the_list_of_languages_tells_the_truth(plugin):
    folder = ROOT / plugin.folder
    project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    package = folder / f"flekta_{folder.name}"
    stated = re.search(r"lemma_accuracy=([\d.]+)", (package / "__init__.py").read_text("utf-8"))
    assert plugin.lemma_accuracy == float(stated[1])
    assert plugin.megabytes == pytest.approx(sum(files_of(package).values()) / 1e6, abs=0.15)
    assert plugin.licence == project["license"]
    assert project["name"] in (ROOT / "NOTICE").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("sources", [wheels, git_urls])
def test_an_install_has_every_file(sources, clone, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable]
    install += ["--no-index", "--no-cache", "--no-build-isolation", "--target", str(site)]
    subprocess.run([*install, *sources(clone)], check=True)
    for folder in FOLDERS:
        module = f"flekta_{folder.name}"
        assert files_of(site / module) == files_of(clone / "plugins" / folder.name / module)
        (entry_points,) = site.glob(f"{module}-*.dist-info/entry_points.txt")
        assert f"[flekta]\n{folder.name} = {module}" in entry_points.read_text("utf-8")
