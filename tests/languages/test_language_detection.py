"""Commands without `--lang`."""

import os
import sys
from functools import cache
from pathlib import Path

import pytest
from typer.testing import CliRunner

from flekta import FlektaError
from flekta.cli import detection
from flekta.cli.app import app
from flekta.datasets import ReadOptions, language

CZECH = [
    "Včera večer jsme se dlouho procházeli po nábřeží.",
    "Zásilka dorazila pozdě a krabice byla poškozená.",
    "Příští týden začne oprava mostu přes řeku.",
    "Děkuji za rychlé vyřízení mé žádosti.",
]
TURKISH = ["Çocuklar bahçede top oynuyordu.", "Siparişim hâlâ gelmedi, lütfen yardım edin."]
_loaded_once = cache(language._identifier)


@pytest.fixture(autouse=True)
def _one_identifier(monkeypatch):
    monkeypatch.setattr(language, "_identifier", _loaded_once)


def detected(*texts):
    return detection.detected_language([], ReadOptions(texts=texts))


def test_a_command_detects_the_language_and_says_which():
    done = CliRunner().invoke(app, ["analyze", "--text", TURKISH[0], "--to", "lemmas"])
    assert done.stderr == "Detected the language: Turkish (tr).\n"
    assert done.stdout.startswith("çocuk bahçe")


def test_a_given_language_is_not_detected(monkeypatch):
    monkeypatch.delattr(detection, "detected_language")
    assert CliRunner().invoke(app, ["analyze", "-l", "cs", "--text", "ok"]).exit_code == 0


@pytest.mark.parametrize("command", ["analyze", "train", "compare", "export", "terms", "find"])
def test_the_option_is_not_required(command):
    shown = " ".join(CliRunner().invoke(app, [command, "--help"]).stdout.split())
    assert "flekta language list. Default: detected." in shown


@pytest.mark.parametrize("text", ["ok", "12 345", "", "Hotel Berlin", "Dobrý den"])
def test_an_unsure_guess_is_refused(text):
    with pytest.raises(FlektaError, match="Cannot tell the language"):
        detected(text)


def test_a_mixed_corpus_is_reported_with_its_shares(capsys):
    assert detected(*CZECH, TURKISH[0]) == "cs"
    assert "Czech (cs) 80%, Turkish (tr) 20%" in capsys.readouterr().err
    with pytest.raises(FlektaError, match=r"Czech \(cs\) 60%, Turkish \(tr\) 40%"):
        detected(*CZECH[:3], *TURKISH)


@pytest.mark.parametrize(
    ("texts", "encoding", "code"), [(CZECH, "cp1250", "cs"), (TURKISH, "cp1254", "tr")]
)
def test_a_legacy_file_is_detected_and_nothing_is_said_twice(
    tmp_path, caplog, texts, encoding, code
):
    path = tmp_path / "messages.csv"
    path.write_text("text;label\n" + "".join(f"{text};a\n" for text in texts), encoding)
    caplog.set_level("INFO", "flekta")
    assert detection.detected_language([path], ReadOptions()) == code
    assert not caplog.records


def test_standard_input_is_still_whole_afterwards(monkeypatch):
    content = "\n".join(CZECH).encode()
    reading_end, writing_end = os.pipe()
    os.write(writing_end, content)
    os.close(writing_end)
    with os.fdopen(reading_end) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert detection.detected_language([Path("-")], ReadOptions(lines=True)) == "cs"
    with sys.stdin as stored:
        assert stored.buffer.read() == content
