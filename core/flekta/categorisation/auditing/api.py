"""`flekta.audit`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from flekta.analysis.loading import load
from flekta.categorisation.auditing.findings import Audit, audit_corpus
from flekta.categorisation.estimators.arguments import corpus_of
from flekta.categorisation.estimators.labels import GivenLabels


def audit(
    texts: Iterable[str],
    labels: Any,
    lang: str,
    *,
    groups: Iterable[object] | None = None,
    backend: str | None = None,
    dictionary: Any = None,
    jobs: int | None = None,
) -> Audit:
    """Find the labels that are likely to be wrong, and pairs of labels that overlap.

    Each text is judged by models that were trained on the others.

    Parameters
    ----------
    texts : list, array or column of str
        The documents.
    labels : list, array, column or matrix
        For each text a label, a list of labels, or None if it has not been labelled.
    lang : str
        The language's code.
    groups : list, optional
        Texts with the same value, such as posts of one thread, do not vouch for each other.
    backend : str, optional
        The analyser's back end. By default, the language's own.
    dictionary : path or mapping, optional
        Your own lemmas, as in `flekta.load`.
    jobs : int, optional
        How many cores to use. By default, all.

    Returns
    -------
    Audit
        A sequence of suspects, the most suspect first. Each has an `id` (its position in `texts`),
        `label`, `suggested_label`, `reason`, `words`, `probability` and `text`. The attribute
        `confused_labels` lists pairs of labels as `first`, `second` and `share`.

    Examples
    --------
    >>> (corpus,) = flekta.read("corpora/cs-sample.train.csv", "cs", labelled=True)
    >>> texts = [*corpus.texts, "Fotbalisté vyhráli zápas o dva góly."]
    >>> labels = [label for (label,) in corpus.metadata.labels] + ["kultura"]
    >>> worst = flekta.audit(texts, labels, lang="cs")[0]
    >>> worst.text, worst.suggested_label
    ('Fotbalisté vyhráli zápas o dva góly.', 'sport')
    """
    if isinstance(labels, Iterator):
        labels = list(labels)
    _, corpus = corpus_of(texts, labels, groups)
    positions = [place for place, row in enumerate(GivenLabels.of(labels).rows) if row is not None]
    return audit_corpus(load(lang, backend, dictionary), corpus, positions, jobs).audit
