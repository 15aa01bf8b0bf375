"""What each group of the trainable analyser's features is worth, on a held-out training file.

    python -m benchmarks.tuning.trainable CODE HELD_OUT TREEBANK... [--forms FILE]...

Run it after a change to the ranker's templates or penalties, or to the disambiguator's templates.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import flekta
from flekta.analysis.scoring import score_tags
from flekta.analysis.trainable.training import ranker_learning, training
from flekta.analysis.trainable.training.evidence import wordfreq_frequencies
from flekta.analysis.trainable.training.features import FEATURES
from flekta.analysis.trainable.training.treebanks import annotated, read_form_lists, read_treebanks

# Each group is the templates that name one of these columns.
_CONTEXT_GROUPS = {
    "the clause's verb": ("predicate", "reflexive"),
    "the other nouns' cases": ("cases",),
    "lemmas as context": ("lemma",),
    "novelty": ("novelty",),
}
_RANKER_GROUPS = {
    "lemma frequencies": ("frequency_gap", "frequency_lag", "lemma_frequency"),
    "sibling forms": ("siblings", "sibling_lag"),
    "twins of names": ("twin",),
    "the lemmas of compounds' heads": ("head_lag",),
    "chains of suffixes": ("chain",),
    "counts beside the form's": ("seen_lag", "listed_lag"),
}


def _without(templates: Sequence[str], columns: Sequence[str]) -> tuple[str, ...]:
    def names(template: str) -> set[str]:
        return {slot.partition("[")[0] for slot in template.split()}

    return tuple(template for template in templates if names(template).isdisjoint(columns))


def _setups() -> Iterator[tuple[str, AbstractContextManager[object]]]:
    yield "everything", nullcontext()
    for name, columns in _CONTEXT_GROUPS.items():
        features = replace(FEATURES, templates=_without(FEATURES.templates, columns))
        yield f"without {name}", patch.object(training, "FEATURES", features)
    for name, columns in _RANKER_GROUPS.items():
        templates = _without(ranker_learning.TEMPLATES, columns)
        yield f"without {name}", patch.object(ranker_learning, "TEMPLATES", templates)
    yield "without penalties", patch.object(ranker_learning, "_PENALTIES", {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("code")
    parser.add_argument("held_out", type=Path, help="a training file; never a test file")
    parser.add_argument("treebanks", type=Path, nargs="+")
    parser.add_argument("--forms", type=Path, action="append", default=[], help="tagged forms")
    arguments = parser.parse_args()
    sentences = annotated(read_treebanks(arguments.treebanks))
    held_out = read_treebanks([arguments.held_out])
    listed, _ = read_form_lists(arguments.forms)
    frequencies = wordfreq_frequencies(arguments.code)
    with tempfile.TemporaryDirectory() as folder:
        for number, (name, setup) in enumerate(_setups()):
            path = Path(folder) / f"{number}.pack"
            with setup:
                pack = training.train_pack(
                    arguments.code, sentences, listed=listed, frequencies=frequencies
                )
            pack.save(path)
            scores = score_tags(flekta.load(arguments.code, f"trained:{path}"), held_out)
            print(f"{name:40} lemma {scores.lemma:.2f}  case {scores.case or 0:.2f}", flush=True)


if __name__ == "__main__":
    main()
