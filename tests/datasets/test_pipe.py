"""A program writes to standard input, and waits for what is read before it writes more."""

import json
import os
import sys
from threading import Thread

import pytest

import flekta
from flekta import FlektaError
from flekta.datasets import ReadOptions, read


@pytest.fixture
def writer(monkeypatch):
    reading, writing = os.pipe()
    with open(reading) as stdin, open(writing, "wb", buffering=0) as file:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdin", stdin)
        yield file


def test_each_line_is_read_as_it_comes(writer):
    batches = flekta.read("-", "cs", lines=True)
    for number, typed in enumerate(["Prší.\n", "\n", "Kůň\r\nstojí"], 1):
        writer.write(typed.encode())
        batch = next(batches)
        assert batch.texts == typed.splitlines()[:1] and batch.metadata.ids == [str(number)]
        assert batch.ends_burst
    writer.close()
    assert [batch.texts for batch in batches] == [["stojí"]]


def test_the_first_record_fixes_the_field_for_later_bursts(writer):
    batches = flekta.read("-", "cs")
    for record in ({"vzkaz": "Venku prší", "id": "a"}, {"text": "Jiný", "vzkaz": "Fouká"}):
        writer.write(json.dumps(record).encode() + b"\n")
        assert next(batches).texts == [record["vzkaz"]]
    writer.write(b"{\n")
    with pytest.raises(FlektaError, match="standard input, line 3"):
        next(batches)


def test_a_broken_first_record_that_is_skipped_holds_up_no_answer(writer):
    batches = read("-", flekta.load("cs").language, ReadOptions(skipped=[]))
    writer.write(b'{"vzkaz": "Venku\n')
    assert "not valid JSON" in next(batches).metadata.errors[0]
    writer.write(b'{"vzkaz": "Mrzne"}\n')
    assert next(batches).texts == ["Mrzne"]


@pytest.mark.parametrize("options", [{"lines": True}, {}])
def test_a_full_pipe_loses_nothing(writer, options):
    texts = [f"Žluťoučký kůň číslo {number}" for number in range(20_000)]
    lines = texts if options else ["text", *texts]

    def write():
        writer.write("\n".join(lines).encode())
        writer.close()

    Thread(target=write).start()
    batches = list(flekta.read("-", "cs", **options))
    assert [text for batch in batches for text in batch.texts] == texts
    assert len(batches) < 100
