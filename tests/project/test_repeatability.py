"""Neither what an analyser's cache has seen nor the size of batches shows in any result."""

import io

import numpy as np
import pytest

import flekta
from flekta.categorisation.features.extractor import count_corpus
from flekta.categorisation.model_file import save_model
from flekta.categorisation.settings import Settings
from flekta.categorisation.training.corpus import TrainingCorpus
from flekta.categorisation.training.training import train
from flekta.categorisation.views.registry import parse_views
from flekta.formats.conllu.writer import ConlluWriter
from flekta.formats.jsonl import JsonLinesWriter
from flekta.formats.parquet.writer import ParquetWriter
from flekta.text.batch import Batch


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
        writer.write(writer.encode(analyser.analyze(batch)))
        writer.close()
    assert files[0].getvalue() == files[1].getvalue()


@pytest.mark.parametrize("lang", ["cs", "tr"])
@pytest.mark.parametrize("features", ["auto", "chunk+stem+prefix5"])
def test_models_are_the_same_byte_for_byte(lang, features, samples, tmp_path):
    (batch,) = flekta.read(samples / f"{lang}-sample.train.csv", lang, labelled=True)
    paths = tmp_path / "fresh", tmp_path / "warm"
    for path, analyser in zip(paths, (flekta.load(lang), warmed(lang, batch.texts)), strict=True):
        save_model(train(analyser, TrainingCorpus.read([batch]), Settings(features)), path)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_a_corpus_of_many_batches_gives_the_same_counts(samples):
    (batch,) = flekta.read(samples / "cs-sample.train.csv", "cs")
    analyser = flekta.load("cs")
    views = parse_views("lemma+bigram+chunk+meaning", analyser.language)
    singles = [Batch([text]) for text in [*batch.texts, ""]]
    whole = count_corpus(analyser, [Batch([*batch.texts, ""])], views)
    for wanted, given in zip(whole, count_corpus(analyser, singles, views), strict=True):
        columns = np.arange(len(wanted.keys))
        assert given.names(columns) == wanted.names(columns)
        assert (given.rows.to_scipy() != wanted.rows.to_scipy()).nnz == 0
