"""Score the Turkish analyser's present settings on training files alone.

python -m benchmarks.tuning.turkish DATA

It builds a model without every third sentence of BOUN's development file, and scores it on those.
Then it cross-validates Sak's task on TrMor's training file. Change a setting, and run it again.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.suites.turkish import SEARCH_WIDTH, same_lemma, trained_for_saks_task
from flekta.analysis.analyser import Analyser
from flekta.analysis.scoring import score_tags
from flekta.plugin import Steps, read_treebank
from flekta_turkish import BUILTIN, TURKISH
from flekta_turkish.building.__main__ import read_sources
from flekta_turkish.building.given import given_examples
from flekta_turkish.building.sources.corpora import BOUN, read_trmor
from flekta_turkish.building.training import split_fold, train
from flekta_turkish.morphology.backend import Builtin, shipped_model


def score_held_out_boun(data: Path) -> None:
    sources = read_sources(data)
    others = [sentence for sentence in sources.sentences if sentence.corpus != BOUN]
    boun = [sentence for sentence in sources.sentences if sentence.corpus == BOUN]
    del boun[::3]
    model = train(replace(sources, sentences=others + boun))
    analyser = Analyser(TURKISH, BUILTIN, Steps([Builtin(lambda: model)]))
    held_out = read_treebank(data / "treebanks" / "tr" / "train" / "tr_boun-ud-dev.conllu")[::3]
    print(score_tags(analyser, held_out, same_lemma))


def cross_validate_saks_task(data: Path) -> None:
    sentences = read_trmor(data / "disambiguation" / "trmor2006-train.txt")
    for fold in range(2):
        held_out, others = split_fold(sentences, fold)
        asked = given_examples(shipped_model().lexicon, held_out)
        rows = trained_for_saks_task(others).decode(asked.lattice, width=SEARCH_WIDTH)
        print(f"Sak's task, fold {fold}: {100 * np.mean(rows == np.ravel(asked.right)):.2f}")


if __name__ == "__main__":
    score_held_out_boun(Path(sys.argv[1]))
    cross_validate_saks_task(Path(sys.argv[1]))
