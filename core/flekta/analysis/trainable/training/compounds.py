"""The marks that some treebanks put inside the lemmas of compounds."""

from __future__ import annotations

import re

# Finnish has `yli#opisto`, Estonian `raud_tee` and `kiire=lt`, Hungarian `meg+ír`.
_MARK = re.compile(r"(?<=[^\W_])[#_=+](?=[^\W_])|(?<=[^\W_]-)[#_](?=[^\W_])")


def without_compound_marks(lemma: str, form: str) -> str:
    """The lemma as people write it. No guess has such marks, so a word would have two lemmas.

    A mark that the form has too stays, and one where the form has a hyphen becomes that. The
    words that an abbreviation stands for stay apart: Polish `np` is `na_przykład`.
    """
    if lemma.isalpha() or ("_" in lemma and len(lemma) > 2 * len(form)):
        return lemma

    def replacement(match: re.Match[str]) -> str:
        if match[0] in form:
            return match[0]
        last_part = re.split(r"[#_=+]", lemma[: match.start()])[-1]
        return "-" if f"{last_part}-".lower() in form.lower() else ""

    return _MARK.sub(replacement, lemma)
