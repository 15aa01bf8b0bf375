"""A folder in and a folder out, on this machine. test_cluster.py does it on Dask."""

import json
import pickle
from pathlib import Path

import pytest

from flekta import FlektaError
from flekta.cli.app import app
from flekta.runtime.parts import result_names

QUICK = "--lang cs --backend prefix"


def run(command):
    app(command.split(), standalone_mode=False)


def results():
    paths = sorted(Path("out").rglob("[!.]*.*"))
    return {path.relative_to("out").as_posix(): path.stat().st_mtime_ns for path in paths}


@pytest.fixture(autouse=True)
def parts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/sport").mkdir(parents=True)
    for name in ("a", "b", "c", "sport/d"):
        lines = (json.dumps({"text": f"{text} {name}."}) + "\n" for text in ("Prší", "Sněží"))
        Path(f"in/{name}.jsonl").write_text("".join(lines))


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_parts_add_up_to_the_whole(jobs):
    run(f"analyze in/a.jsonl in/b.jsonl in/c.jsonl {QUICK} --to jsonl -o out/ --jobs {jobs}")
    run(f"analyze in/a.jsonl in/b.jsonl in/c.jsonl {QUICK} -o whole.jsonl")
    assert list(results()) == ["a.jsonl", "b.jsonl", "c.jsonl"]
    joined = b"".join(Path("out", name).read_bytes() for name in results())
    assert joined == Path("whole.jsonl").read_bytes()


def test_a_rerun_does_only_what_is_missing_or_outdated():
    run(f"analyze in {QUICK} --to lemmas -o out/")
    before = results()
    Path("out/a.txt").rename("out/.a.txt.0123abcd.tmp")  # As a killed worker leaves it.
    Path("in/b.jsonl").write_text('{"text": "Mrzne."}\n')
    Path("in/e.txt").write_text("Taje.")
    run(f"analyze in {QUICK} --to lemmas -o out")
    kept = [name for name, time in results().items() if before.get(name) == time]
    assert kept == ["c.txt", "sport/d.txt"]
    assert len(results()) == 5
    assert Path("out/b.txt").read_text() == "mrzne\n"
    assert not list(Path("out").glob("*.tmp"))


def test_a_failed_part_leaves_the_others_done():
    Path("in/c.jsonl").write_text('{"text": "Prší"}\n{"text": \n{"text": "a"}\n')
    with pytest.raises(FlektaError, match=r"c\.jsonl"):
        run(f"analyze in {QUICK} --to lemmas -o out/ --jobs 1")
    assert list(results()) == ["a.txt", "b.txt"]


def test_results_of_two_models_are_never_mixed(samples):
    train = f"train {samples}/cs-sample.train.csv {QUICK} -o model --features"
    run(f"{train} word")
    for _ in range(2):
        run("classify model in --to csv -o out/")
    assert list(results()) == ["a.csv", "b.csv", "c.csv", "sport/d.csv"]
    with pytest.raises(FlektaError, match="another model, format or options"):
        run("classify model in --to csv -o out/ --top 2")
    run(f"{train} lemma")
    with pytest.raises(FlektaError, match="another model, format or options"):
        run("classify model in --to csv -o out/")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in -o in/results/", "within the inputs"),
        ("in/a.jsonl --to jsonl -o in/", "did not write"),
        ("in --text Prší -o out/", "a result for each input file"),
        ("- -o out/", "a result for each input file"),
    ],
)
def test_refusals(arguments, cause):
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    with pytest.raises(FlektaError, match=cause):
        run(f"analyze {QUICK} {arguments}")
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_all_that_a_worker_needs_survives_pickling(samples, monkeypatch, capfd):
    def send(function, tasks, address, ahead):
        return map(*pickle.loads(pickle.dumps((function, tasks))))

    monkeypatch.setattr("flekta.runtime.cluster.cluster_map", send)
    run(f"train {samples}/cs-sample.train.csv {QUICK} -o model --features word")
    run(f"analyze in {QUICK} --to parquet -o analysed/ --scheduler ADDRESS")
    run("classify model analysed --to jsonl -o out/ --scheduler ADDRESS")
    assert list(results()) == ["a.jsonl", "b.jsonl", "c.jsonl", "sport/d.jsonl"]
    assert "Read 2 rows of in/sport/d.jsonl" in capfd.readouterr().err


def test_names_of_results():
    assert result_names(["/x/1/a.jsonl.gz", "/x/2/a.b.csv"], "txt") == ["1/a.txt", "2/a.b.txt"]
    assert result_names(["a.csv", "A.tsv"], "txt") == ["a.csv.txt", "A.tsv.txt"]
    with pytest.raises(FlektaError, match="no distinct results"):
        result_names(["a.csv", "../b.csv"], "txt")
