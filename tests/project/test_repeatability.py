"""An analyser's cache orders each batch's vocabulary, and must show in no result."""

import io

import pytest

import flekta
from flekta.categorisation.model_file import save_model
from flekta.categorisation.settings import Settings
from flekta.categorisation.training import train
from flekta.text.conllu_writer import ConlluWriter
from flekta.text.jsonl import JsonLinesWriter
from flekta.text.parquet import ParquetWriter


def warmed(lang, texts):
    analyser = flekta.load(lang)
    analyser.analyze([" ".join(reversed(" ".join(texts).split()))])
    return analyser


@pytest.mark.parametrize("kind", [ConlluWriter, JsonLinesWriter, ParquetWriter])
def test_files_are_the_same_byte_for_byte(kind, samples):
    (batch,) = flekta.read(samples / "tr-sample.test.csv", "tr")
    files = io.BytesIO(), io.BytesIO()
    for file, analyser in zip(files, (flekta.load("tr"), warmed("tr", batch.texts)), strict=True):
        writer = kind(file)
        writer.write(writer.encode(analyser.process(batch)))
        writer.close()
    assert files[0].getvalue() == files[1].getvalue()


@pytest.mark.parametrize("lang", ["cs", "tr"])
@pytest.mark.parametrize("features", ["auto", "chunk+stem+prefix5"])
def test_models_are_the_same_byte_for_byte(lang, features, samples, tmp_path):
    (batch,) = flekta.read(samples / f"{lang}-sample.train.csv", lang, labelled=True)
    paths = tmp_path / "fresh", tmp_path / "warm"
    for path, analyser in zip(paths, (flekta.load(lang), warmed(lang, batch.texts)), strict=True):
        save_model(train(analyser, [batch], Settings(features)), path)
    assert paths[0].read_bytes() == paths[1].read_bytes()
