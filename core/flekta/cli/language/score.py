"""`flekta language score`"""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Annotated

import typer

from flekta.cli import console
from flekta.cli.language.train import Treebanks
from flekta.cli.options import BackendName, Dictionary, Lang
from flekta.errors import FlektaError

_HEADER = (
    *("Treebank", "Words", "Lemma", "UPOS", "Case"),
    *("Token F1", "Sentence F1", "Chunk recall", "Chunk precision"),
)


def score(
    treebanks: Treebanks,
    lang: Lang,
    backend: BackendName = None,
    dictionary: Dictionary = None,
    as_json: Annotated[bool, typer.Option("--json", help="A line of JSON per treebank.")] = False,
) -> None:
    """Measure a back end against treebanks, in percent of the tokens that hold a letter."""
    from flekta.analysis.loading import load
    from flekta.analysis.scoring import score_chunks, score_splits, score_tags
    from flekta.formats.conllu.treebank import read_treebank

    analyser = load(lang, backend, dictionary)
    results = []
    for path in treebanks:
        if not (gold := read_treebank(path)):
            raise FlektaError(f"{path} has no sentence. Give a CoNLL-U treebank.")
        scores = asdict(score_tags(analyser, gold))
        try:
            scores |= asdict(score_splits(analyser, gold))
        except FlektaError as error:  # A model may have a tagger and no tokeniser.
            console.say(str(error))
            scores |= {"token_f1": None, "sentence_f1": None}
        chunks = asdict(score_chunks(analyser, gold))
        scores |= {f"chunk_{name}": value for name, value in chunks.items()}
        if not analyser.gives_tags:
            scores |= {"upos": None, "case": None}
        rounded = {name: round(value, 2) for name, value in scores.items() if value is not None}
        results.append({"treebank": str(path)} | scores | rounded)
    if as_json:
        print(*(json.dumps(result, ensure_ascii=False) for result in results), sep="\n")
        return
    rows = [list(map(_cell, result.values())) for result in results]
    console.print_table(_HEADER, rows, right=range(1, len(_HEADER)))


def _cell(value: object) -> object:
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) else value
