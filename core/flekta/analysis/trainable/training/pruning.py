"""Finding the listed forms that a pack need not store, since it would guess their lemma anyway."""

from __future__ import annotations

import numpy as np

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.lexemes import Lexemes, propose_lexemes
from flekta.analysis.trainable.candidates.ranker import Ranker, score_of
from flekta.analysis.trainable.candidates.spellings import as_spellings
from flekta.analysis.trainable.lexicon.lexicon import PackLexicon
from flekta.analysis.trainable.lexicon.packing import run_starts
from flekta.analysis.trainable.training.examples import Rows
from flekta.arrays.ragged import Array
from flekta.runtime.kernels import kernel

_FORMS_AT_A_TIME = 50_000
# Another known lemma is a rival unless its edit is costlier by so many steps of the clue.
_SAFE_LAG = 2
# Context must not easily overturn the ranker, so the right lemma must lead by this score.
_SAFE_LEAD = 1.5
# Before there is a ranker, every lexeme scores 0.
_NO_RANKER = Ranker.of(["shape"], np.zeros(1, np.float32))


def is_predictable(lexicon: PackLexicon, ranker: Ranker | None, rows: Rows) -> Array:
    """Per row, whether the lexicon finds the only lemma of the row's form. Rows are by form."""
    is_first = run_starts(rows.form_keys)
    form_ids = is_first.cumsum() - 1
    forms, edits = rows.forms.take(is_first), rows.edits[is_first]
    is_found = np.zeros(len(edits), np.bool_)
    for start in range(0, len(edits), _FORMS_AT_A_TIME):
        chunk = np.arange(start, min(start + _FORMS_AT_A_TIME, len(edits)))
        lexemes = propose_lexemes(lexicon, as_spellings(forms.take(chunk)))
        check = _check_lemmas.sized(50 * len(lexemes.rows))
        check(
            ranker or _NO_RANKER,
            _SAFE_LEAD if ranker else 0.0,
            lexemes,
            edits[chunk],
            is_found[start:],
        )
    is_ambiguous = np.bincount(form_ids, rows.edits != edits[form_ids]) > 0
    predictable: Array = (is_found & ~is_ambiguous)[form_ids]
    return predictable


@kernel
def _check_lemmas(
    ranker: Ranker, lead: float, lexemes: Lexemes, edits: Array, is_found: Array
) -> None:
    """Whether each form's edit leads to a known lemma that has no rival and that ranks first."""
    rows = lexemes.rows
    for form in range(len(edits)):
        best_right = best_wrong = -1e30
        has_rival = False
        for lexeme in range(lexemes.offsets[form], lexemes.offsets[form + 1]):
            score = score_of(ranker.templates, ranker.weights, rows, lexeme)
            is_known = rows[lexeme, clues.HOMES] >= clues.KNOWN
            if is_known and rows[lexeme, clues.EDIT] == edits[form]:
                best_right = max(best_right, score)
            else:
                best_wrong = max(best_wrong, score)
                if is_known and rows[lexeme, clues.KNOWN_LAG] < clues.NO_LAG + _SAFE_LAG:
                    has_rival = True
        is_found[form] = best_right > -1e30 and best_right >= best_wrong + lead and not has_rival
