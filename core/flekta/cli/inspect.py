"""`flekta inspect`, and the parts of its page that `train` prints too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flekta.cli import console
from flekta.cli.options import ModelFile, MovedBackend
from flekta.cli.pages import AsJson, print_json

if TYPE_CHECKING:
    from flekta.categorisation.learners.tree import Condition, Tree
    from flekta.categorisation.model import Model


def inspect(
    model_file: ModelFile,
    top: Annotated[
        int, typer.Option(metavar="N", min=1, max=100, help="Features to show for each label.")
    ] = 10,
    as_json: AsJson = False,
    backend: MovedBackend = None,
) -> None:
    """Show a model's settings, and each label's strongest features or a tree's rules."""
    from flekta.categorisation.learners.tree import Tree
    from flekta.categorisation.model_file import load_model

    model = load_model(model_file, backend)
    if as_json:
        print_json(model_data(model, top))
        return
    _print_settings(model)
    print_views(model)
    print_expectation(model)
    print()
    _print_labels(model, top)
    if isinstance(model.classifier.predictor, Tree):
        print("\nRules, with how many of the training documents that they cover have the label:")
        for rule in _rules(model, model.classifier.predictor):
            print(console.printable(rule))


def model_data(model: Model, top: int = 10) -> dict[str, Any]:
    """What `inspect --json` and `train --json` print."""
    from flekta.categorisation.learners.tree import Tree

    identity, settings, classifier = model.analyser.identity, model.settings, model.classifier
    dictionary, predictor = model.analyser.dictionary, classifier.predictor
    return {
        "language": identity.language,
        "backend": identity.backend,
        "backend_version": identity.version,
        "dictionary_entries": len(dictionary.entries) if dictionary else 0,
        "text_columns": model.text_columns,
        "label_column": model.label_column or None,
        "features": settings.features,
        "select": settings.select,
        "weights": settings.weights,
        "learner": settings.learner_name,
        "multilabel": model.multilabel,
        "unlabelled_documents": model.unlabelled,
        "views": [
            {"name": own.view, "terms": len(own), "share": classifier.blend.get(own.view)}
            for own in classifier.space.vocabularies
        ],
        "labels": [
            {"name": name, "documents": size, "strongest": _plain_terms(model, label, top)}
            for label, (name, size) in enumerate(zip(model.labels, model.sizes, strict=True))
        ],
        "expected": _expectation_data(model),
        "rules": list(_rules(model, predictor)) if isinstance(predictor, Tree) else None,
    }


def _plain_terms(model: Model, label: int, top: int) -> list[str]:
    """Each as `view:term`."""
    columns = model.strongest[label][:top] if model.strongest else ()
    return [model.names[column] for column in columns if column in model.names]


def _expectation_data(model: Model) -> dict[str, Any] | None:
    expected = model.expected
    if expected is None:
        return None
    return {
        "documents": expected.documents,
        "micro_f1" if model.multilabel else "accuracy": expected.accuracy,
        "macro_f1": expected.macro_f1,
        "confidence": expected.confidence and expected.confidence.mean,
        "unknown_words": model.unknown_words and model.unknown_words.mean,
        "coverage": [
            {"min_confidence": row.threshold, "labelled": row.share, "right": row.accuracy}
            for row in expected.coverage
        ],
    }


def print_views(model: Model) -> None:
    """What `auto` chose."""
    ranked = sorted(model.classifier.blend.items(), key=lambda pair: -pair[1])
    shares = [(name.removesuffix(":bare"), share) for name, share in ranked if share]
    if shares:
        print(console.printable("Chose " + ", ".join(f"{n} {s:.0%}" for n, s in shares) + "."))


def print_expectation(model: Model) -> None:
    expected = model.expected
    if expected is None:
        print("No document could be held out, so the accuracy to expect is not known.")
        return
    measure = "micro-F1" if model.multilabel else "accuracy"
    print(
        f"Expected {measure}: {expected.accuracy:.1%} (macro-F1 {expected.macro_f1:.1%}), "
        f"from {expected.documents:,} held-out documents.\n"
    )
    rows = [
        (f"{row.threshold:g}", f"{row.share:.1%}", f"{row.accuracy:.1%}")
        for row in expected.coverage
        if row.accuracy is not None
    ]
    console.print_table(("--min-confidence", "Labelled", "Right"), rows, right=(0, 1, 2))


def strongest_terms(model: Model, label: int, top: int) -> list[str]:
    """The terms that speak most for a label, as people read them. Only a linear model has any."""
    columns = model.strongest[label] if model.strongest else ()
    return list(dict.fromkeys(_term(model, column) for column in columns))[:top]


def _print_settings(model: Model) -> None:
    analyser, settings = model.analyser, model.settings
    vocabularies = model.classifier.space.vocabularies
    lines = {
        "Language": analyser.language.code,
        "Back end": f"{analyser.identity.backend}, version {analyser.identity.version}",
        "Dictionary": analyser.dictionary and f"{len(analyser.dictionary.entries):,} entries",
        "Text columns": ", ".join(model.text_columns),
        "Label column": model.label_column,
        "Features": settings.features,
        "Terms": ", ".join(f"{v.view} {len(v):,}" for v in vocabularies),
        "Selection": settings.select,
        "Weights": settings.weights,
        "Learner": settings.learner_name,
        "Labels": f"{len(model.labels):,}, {'several' if model.multilabel else 'one'} per document",
        "Unlabelled": model.unlabelled and f"{model.unlabelled:,} documents",
    }
    for name, value in lines.items():
        if value:
            print(console.printable(f"{name + ':':14}{value}"))
    print()


def _print_labels(model: Model, top: int) -> None:
    rows: list[list[object]] = [[*pair] for pair in zip(model.labels, model.sizes, strict=True)]
    if model.strongest:
        for label, row in enumerate(rows):
            row.append(", ".join(strongest_terms(model, label, top)))
    header = ("Label", "Documents", "Strongest features")[: len(rows[0])]
    console.print_table(header, rows, right=(1,))


def _rules(model: Model, tree: Tree) -> Iterator[str]:
    for conditions, leaf in tree.rules():
        counts, size = tree.counts[leaf], tree.sizes[leaf]
        labels = [counts.argmax()]
        if model.multilabel:
            labels = list(((counts == counts.max()) | (2 * counts > size)).nonzero()[0])
        verdict = ", ".join(f"{model.labels[n]} ({counts[n]:,} of {size:,})" for n in labels)
        test = " and ".join(_condition(model, condition) for condition in conditions)
        yield f"if {test} then {verdict}" if test else f"always {verdict}"


def _condition(model: Model, condition: Condition) -> str:
    term = _term(model, condition.term)
    if model.settings.weights in ("presence", "metric") and condition.threshold > 0:
        return term if condition.above else f"no {term}"
    return f"{term} {'>' if condition.above else '<='} {condition.threshold:.3g}"


def _term(model: Model, column: int) -> str:
    """Where all the terms shown are words, their views would only clutter the page."""
    if column not in model.names:  # Too few documents have it for the model to spell it out.
        return f"<rare term {column}>"
    view, _, term = model.names[column].partition(":")
    if view == "chunk":  # A verb group, or any chunk of an older model, is named by its lemmas.
        term = term.replace("_", " ")
    shown = f'"{term}"' if " " in term or not any(map(str.isalnum, term)) else term
    plain = model.settings.blends or len(model.extractor.views) == 1
    return shown if plain and view not in ("meaning", "embedding", "style") else f"{view}:{shown}"
