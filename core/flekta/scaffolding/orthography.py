"""Learning from a treebank how its language is written."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import regex

from flekta.formats.conllu.treebank import TreebankSentence, TreebankToken
from flekta.text.spelling import lower, normalise

_WORD = r"\p{L}[\p{L}\p{M}]*+"
# Only the last stop of `s.r.o.` counts.
_ABBREVIABLE = regex.compile(rf"(?:{_WORD}\.)*({_WORD})\.?")
_HYPHENATED = regex.compile(r"[\p{L}\p{M}]-\p{L}")
_COLON_ENDING = regex.compile(r"(?<!\S)\w+:\p{Ll}{1,6}(?![\w@/])")  # Not `mailto:me@`.
_DOTTED = regex.compile(r"(?<!\S)\p{L}\.\p{L}(?!\p{L})")
_ELIDED = regex.compile(rf"({_WORD})'")
_ORDINAL = regex.compile(r"\d{1,3}\.?")
_KNOWN = regex.compile(r"\p{Lu}|[IVX]+")  # The tokeniser knows initials and Roman numerals.
# A longer word before a single stop is more likely a slip of the treebank than an abbreviation.
_SHORT = 4
# A word that has a stop and then a small letter in a smaller share of its uses is no abbreviation.
_SLIPS = 0.1
# Fewer examples than this switch nothing on.
_LEAST_CASES = 3
# What is in a smaller share of the sentences, as `ta'` in English, is no habit of the language.
_SELDOM = 0.0005
# Any treebank has a few sentences that end in `;`. Where it asks, at least this share do.
_ASKING = 0.005
# More sentences than this only take time.
_MOST_SENTENCES = 8000
# A language with `ı` has one for at most so many `i`.
_MOST_DOTTED_PER_DOTLESS = 20
# So many tokens after a stop are searched for the next word, past quotes and brackets.
_LOOKAHEAD = 4

# What may come after a word: no stop, or a stop and then one of the other three.
_BARE, _END, _CAPITAL, _SMALL = range(4)


def learn_abbreviations(sentences: Sequence[TreebankSentence]) -> list[str]:
    """Lines for `abbreviations.txt`: the words whose stop does not end their sentence."""
    uses: defaultdict[str, Counter[int]] = defaultdict(Counter)
    marked = set()
    for place, token, follower in _with_followers(sentences):
        if match := _ABBREVIABLE.fullmatch(normalise(token.form)):
            is_capital_by_position = place == 0 and token.words[0].lemma.islower()
            word = lower(match[1]) if is_capital_by_position else match[1]
            uses[word][follower] += 1
            if token.form.endswith(".") or "Abbr=Yes" in token.words[0].feats:
                marked.add(word)
    return [
        f"{word}. +" if _may_end_a_sentence(seen) else f"{word}."
        for word, seen in sorted(uses.items(), key=lambda item: (lower(item[0]), item[0]))
        if _is_abbreviation(word, seen, word in marked)
    ]


def _is_abbreviation(word: str, seen: Counter[int], marked: bool) -> bool:
    stops = seen.total() - seen[_BARE]
    if _KNOWN.fullmatch(word) or (stops < 2 and len(word) > _SHORT):
        return False
    # In text typed in a hurry, a sentence in small letters may follow any word.
    if seen[_SMALL] > _SLIPS * seen.total() or (
        marked and stops > seen[_BARE] and not word[1:].isupper()
    ):
        return True
    # A quotation of several sentences also has stops before capitals, after any word.
    return len(word) <= _SHORT and seen[_CAPITAL] > max(1, seen[_BARE] + seen[_END])


def _may_end_a_sentence(seen: Counter[int]) -> bool:
    return seen[_END] > seen[_CAPITAL] or seen[_BARE] > seen[_CAPITAL] + seen[_SMALL]


def learn_orthography(sentences: Sequence[TreebankSentence]) -> dict[str, bool | list[str]]:
    """The fields of `Orthography` in which the treebank differs from the default."""
    sample = sentences[:: 1 + len(sentences) // _MOST_SENTENCES]
    fields: dict[str, bool | list[str]] = dict.fromkeys(learn_settings(sample), True)
    if elisions := learn_elisions(sample):
        fields["elisions"] = elisions
    if clitics := learn_clitics(sample):
        fields["clitics"] = clitics
    return fields


def learn_settings(sentences: Sequence[TreebankSentence]) -> list[str]:
    """The switches of `Orthography` that the treebank has on."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    ordinals = Counter(
        follower
        for place, token, follower in _with_followers(sentences)
        if place > 0 and _ORDINAL.fullmatch(token.form)
    )
    # For each word with an apostrophe inside: whether its lemma is what stands before that.
    is_ending = []
    for token in tokens:
        base, _, ending = normalise(token.form).rpartition("'")
        if base and ending:
            is_own = len(token.words) == 1  # `John's` is two words.
            is_ending.append(is_own and lower(base) == lower(token.words[0].lemma))
    last_forms = Counter(normalise(sentence.tokens[-1].form) for sentence in sentences)
    votes = {
        "endings_after_apostrophe": (is_ending.count(True), 2 * is_ending.count(False)),
        "endings_after_colon": _kept_and_cut(_COLON_ENDING, sentences),
        "stops_join": _kept_and_cut(_DOTTED, sentences),
        "semicolon_asks": (last_forms[";"], max(last_forms["?"], _ASKING * len(sentences))),
        "hyphens_join": _kept_and_cut(_HYPHENATED, sentences),
        "ordinals_before_capitals": (ordinals[_CAPITAL], ordinals[_END]),
    }
    return [name for name, (yes, no) in votes.items() if yes >= _LEAST_CASES and yes > no]


def _kept_and_cut(
    pattern: regex.Pattern[str], sentences: Sequence[TreebankSentence]
) -> tuple[int, int]:
    """How often a match lies within a token, and how often across two."""
    kept = len(pattern.findall(" ".join(token.form for s in sentences for token in s.tokens)))
    return kept, len(pattern.findall(" ".join(s.text for s in sentences))) - kept


def learn_elisions(sentences: Sequence[TreebankSentence]) -> list[str]:
    """The `l` of French `l'homme`: an apostrophe ends the word, and the next follows at once."""
    joined = (t.form for s in sentences for t in s.tokens if not t.space_after)
    # Some treebanks make the two words one multi-word token.
    firsts = (t.words[0].form for s in sentences for t in s.tokens if len(t.words) > 1)
    matches = (_ELIDED.fullmatch(normalise(form)) for form in (*joined, *firsts))
    counts = Counter(lower(match[1]) for match in matches if match)
    return _habitual(counts, sentences)


def learn_clitics(sentences: Sequence[TreebankSentence]) -> list[str]:
    """The `n't` of English `don't`: a token's last word, which has an apostrophe."""
    counts: Counter[str] = Counter()
    for token in (token for s in sentences for token in s.tokens if len(token.words) > 1):
        last = lower(normalise(token.words[-1].form))
        if "'" in last[:-1] and lower(normalise(token.form)).endswith(last):
            counts[last] += 1
    return _habitual(counts, sentences)


def _habitual(counts: Counter[str], sentences: Sequence[TreebankSentence]) -> list[str]:
    least = max(1, _SELDOM * len(sentences))
    return sorted(word for word, count in counts.items() if count > least)


def has_dotless_i(sentences: Sequence[TreebankSentence]) -> bool:
    """Whether `I` is the capital of `ı`. A few foreign names do not make it so."""
    text = "".join(sentence.text for sentence in sentences)
    return _MOST_DOTTED_PER_DOTLESS * text.count("ı") > text.count("i")


def _with_followers(
    sentences: Sequence[TreebankSentence],
) -> Iterator[tuple[int, TreebankToken, int]]:
    """Each token with its place and what follows it. Its stop may be part of it or the next."""
    for sentence in sentences:
        forms = [token.form for token in sentence.tokens]
        for place, token in enumerate(sentence.tokens):
            following = forms[place + 1 : place + 2 + _LOOKAHEAD]
            if token.form.endswith("."):
                yield place, token, _follower_of(following[:_LOOKAHEAD])
            elif following[:1] == ["."]:
                yield place, token, _follower_of(following[1:])
            else:
                yield place, token, _BARE


def _follower_of(forms: list[str]) -> int:
    if forms[:1] == ["."]:  # Dots that trail off.
        return _BARE
    word = next((form for form in forms if form[0].isalnum()), None)
    if word is None:
        return _END
    if word != forms[0] and forms[0] not in ",;:":  # `"Prší." povedal`
        return _BARE
    return _SMALL if word[0].islower() or word[0].isdigit() else _CAPITAL
