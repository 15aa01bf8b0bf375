import re
import subprocess

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

import flekta
from flekta import FlektaError

AWKWARD = ["it's", 'a "b"', "c\\d", "50% {x}, y", "?", "žluť\nýı", "class", "class"]


def weka(*arguments):
    command = ["java", "-Dfile.encoding=UTF-8", "-cp", "/usr/share/java/weka.jar", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "Exception" not in done.stderr + done.stdout
    return done.stdout


def test_svmlight_is_read_back_exactly(tmp_path):
    matrix = np.array([[0.1, 0, 1e-9], [0, 0, 0], [-2, 3e12, 0]], np.float32)
    flekta.write_matrix(tmp_path / "m.svmlight", matrix, ["b", "a", "b"])
    found, labels = load_svmlight_file(tmp_path / "m.svmlight", dtype=np.float32, zero_based=False)
    assert (found.toarray() == matrix).all()
    assert labels.tolist() == [2, 1, 2]
    flekta.write_matrix(tmp_path / "m.svmlight", matrix, [["a", "c"], ["b"], ["c"]])
    assert load_svmlight_file(tmp_path / "m.svmlight", multilabel=True)[1] == [(1, 3), (2,), (3,)]


def test_the_command_writes_what_the_vectoriser_gives(invent, table, run, tmp_path):
    train, test = invent(30), invent(8, "bc", seed=1)
    run(
        *("export", table("a.csv", *train), "-l", "cs", "--features", "prefix5"),
        *("--select", "ig:20", "-o", tmp_path / "a.svmlight"),
        *("--test", table("b.csv", *test), "--test-output", tmp_path / "b.svmlight"),
    )
    expected = flekta.Vectoriser("cs", "prefix5", "ig:20").fit(*train).transform(test[0])
    found, labels = load_svmlight_file(tmp_path / "b.svmlight", n_features=20, zero_based=False)
    assert np.allclose(found.toarray(), expected.toarray())
    assert labels.tolist() == [2, 3] * 4


@pytest.mark.parametrize(
    ("name", "labels", "message"), [("m.txt", "ab", "format"), ("m.arff", "a", "for each row")]
)
def test_bad_input_writes_nothing(tmp_path, name, labels, message):
    with pytest.raises(FlektaError, match=message):
        flekta.write_matrix(tmp_path / name, np.eye(2), list(labels))
    assert not (tmp_path / name).exists()


@pytest.mark.outside
@pytest.mark.parametrize("multilabel", [False, True])
def test_weka_reads_any_name_and_label(tmp_path, multilabel):
    labels = [[label, "x"] if multilabel else label for label in AWKWARD]
    flekta.write_matrix(tmp_path / "m.arff", np.diag(np.arange(8) / 4), labels, AWKWARD)
    dense = weka("weka.filters.unsupervised.instance.SparseToNonSparse", "-i", tmp_path / "m.arff")
    header, data = dense.split("@data")
    assert header.count("@attribute") == (16 if multilabel else 9)
    assert r"'žluť\nýı'" in header
    expected = "0,0,1,0,0,0,1,0" if multilabel else r"'a \"b\"'"
    assert data.strip().splitlines()[1].startswith("0,0.25,0,0,0,0,0,0,")
    assert data.strip().splitlines()[1].endswith(expected)


@pytest.mark.outside
def test_weka_learns_from_an_exported_corpus(invent, table, run, tmp_path):
    run("export", table("a.csv", *invent(90)), "-l", "cs", "-o", tmp_path / "a.arff")
    output = weka(
        "weka.classifiers.functions.SMO", "-t", tmp_path / "a.arff", "-x", "3", "-v", "-o"
    )
    assert int(re.search(r"Correctly Classified Instances +(\d+)", output)[1]) > 60
