"""Prints constraints that hold each of users' libraries at its lower bound in pyproject.toml."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

_FOR_DEVELOPERS = ("benchmarks", "dev", "outside")


def constraints(pyproject: Path) -> list[str]:
    project = tomllib.loads(pyproject.read_text(encoding="utf-8"))["project"]
    declared = list(project["dependencies"])
    for extra, requirements in project["optional-dependencies"].items():
        if extra not in _FOR_DEVELOPERS:
            declared += requirements
    return [
        f"{requirement.name}=={bound.version}"
        for requirement in map(Requirement, declared)
        for bound in requirement.specifier
        if bound.operator == ">="
    ]


if __name__ == "__main__":
    print(*constraints(Path(__file__).parent.parent / "pyproject.toml"), sep="\n")
