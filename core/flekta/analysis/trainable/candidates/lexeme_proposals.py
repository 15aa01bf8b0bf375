"""The second step: a class for each proposed lemma, and the clues that rank the pairs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.candidates.lemma_proposals import LemmaProposals, propose_lemmas
from flekta.analysis.trainable.lexicon import edits as ed
from flekta.analysis.trainable.lexicon.lexicon import (
    CLASS_BITS,
    EVIDENCE,
    LISTED,
    SEEN,
    Lexicon,
    class_seeds,
)
from flekta.analysis.trainable.lexicon.tables import (
    Hits,
    Table,
    group_maxima,
    magnitudes,
    merged,
    scattered,
)
from flekta.analysis.trainable.lexicon.words import NUMBER, Words
from flekta.analysis.trainable.training.endings import MOST_COST
from flekta.arrays.ragged import Array
from flekta.arrays.spans import Spans

_SOURCES = 3


@dataclass(frozen=True, eq=False)
class Lexemes:
    """A row per form, edit and class, in that order."""

    forms: Array
    edits: Array
    classes: Array
    known: Array  # Whether the lexicon has the form with this lemma.
    attested: Array  # Whether a list often has it, and the treebank has other forms of it.

    def take(self, rows: Array) -> Lexemes:
        columns = self.forms, self.edits, self.classes, self.known, self.attested
        return Lexemes(*(column[rows] for column in columns))


def propose_lexemes(lexicon: Lexicon, words: Words) -> tuple[Lexemes, dict[str, Array]]:
    """Also gives the clues: small numbers, by name, for each lexeme."""
    lemmas, table = propose_lemmas(lexicon, words), lexicon.lemmas
    spans = words.spans.take(lemmas.forms)
    stems, endings = lexicon.affixes.lemma_parts(spans, lemmas.edits)
    hits = table.find(stems, endings)
    same = table["casing"][hits.entries] == ed.casing_of(lemmas.edits)[hits.queries]
    heads = Hits(hits.queries[same], hits.entries[same], hits.depths)
    open_rows = (lemmas.plausible | (hits.depths > 0)) & (words.shapes[lemmas.forms] < NUMBER)
    guesses, costs, depths = _guess_classes(lexicon, spans, lemmas.edits, open_rows.nonzero()[0])
    keys, (entered, headed, guessed) = merged(
        lemmas.entry_rows << CLASS_BITS | lexicon.forms["lexeme_class"][lemmas.entries.entries],
        heads.queries << CLASS_BITS | table["lexeme_class"][heads.entries],
        guesses,
    )
    rows, classes, size = keys >> CLASS_BITS, keys & (1 << CLASS_BITS) - 1, len(keys)
    by_lexeme = _by_source(lexicon.forms, lemmas.entries.entries, entered, size)
    by_class = _by_source(table, heads.entries, headed, size)
    costs = scattered(size, guessed, costs, MOST_COST)
    # A lemma of a known class takes another only if its ending speaks strongly for that.
    classed = scattered(len(lemmas.edits), heads.queries[table["source"][heads.entries] < 2], 1)
    lag = group_maxima(rows, MOST_COST - costs) - (MOST_COST - costs)
    kept = (lag <= 6 - 3 * classed[rows]) | (by_class[SEEN] + by_class[LISTED] > 0)
    kept = (kept & (classes > 0)).nonzero()[0]
    depths = scattered(size, guessed, depths)[kept]
    rows, classes, by_lexeme, by_class = (
        rows[kept],
        classes[kept],
        by_lexeme[:, kept],
        by_class[:, kept],
    )
    clues = _lemma_clues(lexicon, words, lemmas, heads)
    clues |= _final_clues(lexicon, stems, endings, lemmas.edits, open_rows & (hits.depths == 0))
    clues = {name: clue[rows] for name, clue in clues.items()}
    clues |= {
        "class": classes,
        "upos": lexicon.tagset.classes[classes, 0],
        "class_cost": costs[kept] >> 1,
        "class_depth": depths,
        "seen": np.minimum(by_lexeme[SEEN], 7),
        "listed": np.minimum(by_lexeme[LISTED], 7),
        "class_seen": np.minimum(by_class[SEEN], 6),
        "class_listed": by_class[LISTED] + 1 >> 1,
    }
    known = scattered(len(lemmas.edits), lemmas.entry_rows, 1)[rows]
    attested = (by_lexeme[LISTED] >= 4) & (by_lexeme[LISTED] + 7 >= 2 * clues["form_listed"])
    attested &= (lexicon.tagset.classes[classes, 1] == ed.LOWER) & (clues["class_seen"] > 0)
    return Lexemes(lemmas.forms[rows], lemmas.edits[rows], classes, known, attested), clues


def _guess_classes(
    lexicon: Lexicon, spans: Spans, edits: Array, rows: Array
) -> tuple[Array, Array, Array]:
    table, parts = lexicon.classes, []
    for exact in (True, False):
        shortest = ed.cut_of(edits[rows]) * exact
        hits = table.find(spans.take(rows), class_seeds(edits[rows], exact), shortest)
        keys = rows[hits.queries] << CLASS_BITS | table["outcome"][hits.entries]
        parts.append((keys, table["cost"][hits.entries], hits.depths[hits.queries] * exact))
        rows = rows[hits.depths == 0]
    keys, costs, depths = map(np.concatenate, zip(*parts, strict=True))
    return keys, costs, depths


def _final_clues(
    lexicon: Lexicon, stems: Spans, endings: Array, edits: Array, is_new: Array
) -> dict[str, Array]:
    """How much of a new lemma's end known lemmas have, and how many: `-něk` beats `-ňk`."""
    new = is_new.nonzero()[0]
    hits = lexicon.finals.find(stems.take(new), endings[new], 0)
    rows = new[hits.queries]
    sizes = hits.depths[hits.queries] + lexicon.affixes.ending_sizes[ed.ending_of(edits[rows])]
    counts = magnitudes(lexicon.finals["count"][hits.entries]) + 1 >> 1
    return {
        "final": scattered(len(edits), rows, sizes),
        "final_count": scattered(len(edits), rows, counts),
    }


def _by_source(table: Table, entries: Array, owners: Array, size: int) -> Array:
    """Sources x owners: the magnitude of the entries' greatest count."""
    found = np.zeros(_SOURCES * size, np.int8)
    places = table["source"][entries].astype(np.intp) * size + owners
    np.maximum.at(found, places, magnitudes(table["count"][entries]).astype(np.int8))
    return found.reshape(_SOURCES, size)


def _lemma_clues(
    lexicon: Lexicon, words: Words, lemmas: LemmaProposals, heads: Hits
) -> dict[str, Array]:
    forms, edits, entries = lemmas.forms, lemmas.edits, lemmas.entries
    by_form = _by_source(lexicon.forms, entries.entries, entries.queries, len(words))[:, forms]
    by_edit = _by_source(lexicon.forms, entries.entries, lemmas.entry_rows, len(edits))
    by_lemma = _by_source(lexicon.lemmas, heads.entries, heads.queries, len(edits))
    # 0: the source lacks the form; 1: it has other lemmas; from 2: this one, the commonest first.
    verdicts = np.where(by_edit > 0, 2 + np.minimum(by_form - by_edit, 5), by_form > 0)
    homes = (by_lemma > 0).sum(axis=0, dtype=np.int8)
    return {
        "shape": words.shapes[forms],
        "size": np.minimum(words.spans.sizes, 9)[forms],
        "edit": edits,
        "casing": ed.casing_of(edits),
        "prefix": ed.prefix_of(edits),
        "cut": np.minimum(ed.cut_of(edits), 6),
        "edit_cost": lemmas.costs >> 1,
        "edit_depth": lemmas.depths,
        "stemmed": lemmas.stemmed,
        "form_seen": np.minimum(by_form[SEEN], 5),
        "form_listed": by_form[LISTED] + 1 >> 1,
        "by_treebank": verdicts[SEEN],
        "by_list": verdicts[LISTED],
        "by_evidence": verdicts[EVIDENCE],
        "lemma_seen": np.minimum(by_lemma[SEEN], 5),
        "lemma_listed": by_lemma[LISTED] + 1 >> 1,
        "lemma_evident": np.minimum(by_lemma[EVIDENCE], 5),
        # 0: an unknown lemma; 1: known in another letter case; from 2: by how many sources.
        "homes": heads.depths + homes,
    }
