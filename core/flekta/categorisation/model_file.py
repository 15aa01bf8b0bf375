"""The model file: a JSON manifest and arrays. docs/reference/model-file.md describes it.

Every key is spelt out here, so renaming a field elsewhere does not change the format.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from flekta.analysis.recipe import pack_of, recipe_of, restore
from flekta.arrays.key_tables import Index
from flekta.arrays.ragged import Array
from flekta.categorisation.calibration import Calibration
from flekta.categorisation.classifier import Classifier
from flekta.categorisation.features.extractor import Extractor
from flekta.categorisation.features.space import WEIGHTS, Space, Vocabulary
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.learners.neighbours import Neighbours
from flekta.categorisation.learners.registry import LEARNERS, Predictor
from flekta.categorisation.learners.tree import Tree
from flekta.categorisation.model import Model
from flekta.categorisation.predictions import Coverage, Expectation, Spread
from flekta.categorisation.settings import Settings
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.registry import AnyView, located, names_in, without_path
from flekta.errors import FlektaError
from flekta.runtime.archive import Archive, read_archive, write_archive

KIND = "flekta model"
FORMAT = 2


class _PredictorLayout(NamedTuple):
    kind: Any  # A dataclass.
    keys: tuple[str, ...]  # For its fields, in their order.


_PREDICTORS = {
    "linear": _PredictorLayout(Linear, ("levels", "steps", "biases", "binary")),
    "tree": _PredictorLayout(Tree, ("terms", "thresholds", "children", "counts", "sizes")),
    "neighbours": _PredictorLayout(
        Neighbours, ("indptr", "documents", "values", "marks", "voters")
    ),
}
_DTYPES = {
    "levels": "int8",
    "pack": "uint8",
    "marks": "bool",
    **dict.fromkeys(("indptr", "documents"), "int32"),
    **dict.fromkeys(("keys", "terms", "children", "counts", "sizes"), "int64"),
    **dict.fromkeys(("factors", "steps", "values"), "float32"),
    **dict.fromkeys(("biases", "thresholds"), "float64"),
}
_LARGEST = 1e18  # Of any float, so that no product of two overflows.


def save_model(model: Model, path: Path) -> None:
    """Write a model file. The same model always gives the same bytes."""
    predictor_entry, arrays = _predictor_entry(model)
    classifier = model.classifier
    vocabularies = classifier.space.vocabularies
    arrays["keys"] = np.concatenate([vocabulary.index.keys for vocabulary in vocabularies])
    arrays["factors"] = np.concatenate([vocabulary.factors for vocabulary in vocabularies])
    if (pack := pack_of(model.analyser)) is not None:
        arrays["pack"] = np.frombuffer(pack, np.uint8)
    manifest = {
        "analyser": recipe_of(model.analyser),
        "settings": _settings_entry(model.settings),
        "text_columns": model.text_columns,
        "label_column": model.label_column,
        "labels": model.labels,
        "label_form": model.label_form,
        "sizes": model.sizes,
        "unlabelled": model.unlabelled,
        "views": list(map(_view_entry, model.extractor.views, vocabularies)),
        "predictor": predictor_entry,
        "calibration": _calibration_entry(classifier.calibration),
        "expected": _expectation_entry(classifier.expected),
        "unknown_words": _spread_entry(model.unknown_words),
        "blend": classifier.blend,
        "strongest": model.strongest,
        "names": model.names,
    }
    typed = {key: array.astype(_DTYPES[key], copy=False) for key, array in arrays.items()}
    write_archive(path, KIND, FORMAT, Archive(_with_views_renamed(manifest, without_path), typed))


def load_model(path: Path, backend: str | None = None) -> Model:
    """Read a model file. `backend` names the analyser's own file, if it is not beside it."""
    archive = read_archive(path, KIND, FORMAT)
    # A model that is reached by a link may have its files beside either.
    folders = (path.parent, path.resolve().parent)
    try:
        manifest = _with_views_renamed(archive.manifest, partial(located, folders=folders))
        _check_arrays(archive.arrays)
        pack = archive.arrays["pack"].tobytes() if "pack" in archive.arrays else None
        analyser = restore(manifest["analyser"], backend, pack, folders)
        extractor = Extractor.of(analyser, [entry["name"] for entry in manifest["views"]])
        return _model_of(manifest, archive.arrays, extractor)
    except FlektaError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise FlektaError(f"{path} is damaged: {error!r}. Copy or train it again.") from error


def _with_views_renamed(
    manifest: Mapping[str, Any], rename: Callable[[str], str]
) -> dict[str, Any]:
    """The view `embedding:FOLDER` has a path in its name, which must stay out of the file."""
    settings = manifest["settings"]
    features = "+".join(map(rename, names_in(settings["features"])))
    return {
        **manifest,
        "settings": {**settings, "features": features},
        "views": [{**entry, "name": rename(entry["name"])} for entry in manifest["views"]],
        "blend": {rename(view): share for view, share in manifest["blend"].items()},
    }


def _model_of(
    manifest: Mapping[str, Any], arrays: Mapping[str, Array], extractor: Extractor
) -> Model:
    for view, entry in zip(extractor.views, manifest["views"], strict=True):
        if _fingerprint(view) != entry["fingerprint"]:
            raise FlektaError(
                f"This model was trained with other vectors for the view '{view.name}' than those "
                "installed. Install the ones that it was trained with, or train it again."
            )
    labels = tuple(map(str, manifest["labels"]))
    sizes = tuple(map(int, manifest["sizes"]))
    strongest = tuple(tuple(map(int, columns)) for columns in manifest["strongest"])
    _require(len(sizes) == len(labels) > 1 and len(strongest) in (0, len(labels)), "labels")
    classifier = Classifier(
        labels,
        _space_of(manifest["views"], arrays["keys"], arrays["factors"]),
        _predictor_of(manifest["predictor"], arrays, len(labels)),
        _calibration_of(manifest["calibration"], len(labels)),
        _expectation_of(manifest["expected"], len(labels)),
        {str(view): float(share) for view, share in manifest["blend"].items()},
    )
    return Model(
        extractor,
        classifier,
        _settings_of(manifest),
        sizes,
        names={int(column): str(name) for column, name in manifest["names"].items()},
        strongest=strongest,
        text_columns=tuple(map(str, manifest["text_columns"])),
        label_form=str(manifest["label_form"]),
        # Format 1 has none of the rest.
        label_column=str(manifest.get("label_column", "")),
        unlabelled=int(manifest.get("unlabelled", 0)),
        unknown_words=_spread_of(manifest.get("unknown_words")),
    )


def _predictor_entry(model: Model) -> tuple[dict[str, Any], dict[str, Array]]:
    """What goes into the manifest, and the arrays."""
    predictor = model.classifier.predictor
    for name, layout in _PREDICTORS.items():
        if isinstance(predictor, layout.kind) and not model.settings.has_sklearn_learner:
            values = [getattr(predictor, field.name) for field in fields(layout.kind)]
            parts = dict(zip(layout.keys, values, strict=True))
            arrays = {key: part for key, part in parts.items() if key in _DTYPES}
            details = {key: part for key, part in parts.items() if key not in arrays}
            return {"kind": name, **details}, arrays
    raise FlektaError(
        f"A model file cannot hold {model.settings.learner}. It holds these learners: "
        f"{', '.join(LEARNERS)}. Use one of them, or pickle the Categoriser."
    )


def _predictor_of(entry: Mapping[str, Any], arrays: Mapping[str, Array], labels: int) -> Predictor:
    layout = _PREDICTORS[entry["kind"]]
    parts = [arrays[key] if key in _DTYPES else entry[key] for key in layout.keys]
    predictor = layout.kind(*parts)
    _require(predictor.fits(len(arrays["keys"]), labels), "weights")
    checked: Predictor = predictor
    return checked


def _view_entry(view: AnyView, vocabulary: Vocabulary) -> dict[str, Any]:
    return {
        "name": view.name,
        "fingerprint": _fingerprint(view),
        "terms": len(vocabulary),
        "weights": vocabulary.weights,
        "length": vocabulary.length,
        "unknown": vocabulary.unknown,
        "least_known": vocabulary.least_known,
    }


def _fingerprint(view: AnyView) -> str | None:
    return view.fingerprint if isinstance(view, DenseView) else None


def _space_of(entries: list[Mapping[str, Any]], keys: Array, factors: Array) -> Space:
    ends = np.cumsum([entry["terms"] for entry in entries])
    _require(keys.shape == factors.shape == (ends[-1],), "terms")
    vocabularies = map(
        _vocabulary_of, entries, np.split(keys, ends[:-1]), np.split(factors, ends[:-1])
    )
    return Space(tuple(vocabularies))


def _vocabulary_of(entry: Mapping[str, Any], keys: Array, factors: Array) -> Vocabulary:
    ascending = bool((np.diff(keys, prepend=0) >= 0).all() and (keys >= 0).all())
    _require(entry["weights"] in WEIGHTS and ascending and len(keys) == entry["terms"], "terms")
    return Vocabulary(
        entry["name"],
        entry["weights"],
        Index(keys),
        factors,
        dense=entry["fingerprint"] is not None,
        length=_number(entry["length"]),
        unknown=_number(entry["unknown"]),
        least_known=_number(entry["least_known"]),
    )


def _settings_entry(settings: Settings) -> dict[str, Any]:
    return {
        "features": settings.features,
        "select": settings.select,
        "weights": settings.weights,
        "learner": settings.learner,
    }


def _settings_of(manifest: Mapping[str, Any]) -> Settings:
    entry = manifest["settings"]
    learner = None if manifest["blend"] else entry["learner"]  # Format 1 calls a blend `svm`.
    return Settings(entry["features"], entry["select"], entry["weights"], learner)


def _calibration_entry(calibration: Calibration) -> dict[str, Any]:
    return {
        "several": calibration.multilabel,
        "scale": calibration.scale,
        "rivalry": calibration.best_score_weight,
        "biases": calibration.biases,
        "threshold": calibration.threshold,
        "at_least_one": calibration.at_least_one,
    }


def _calibration_of(entry: Mapping[str, Any], labels: int) -> Calibration:
    _require(len(entry["biases"]) in (1, labels), "thresholds")
    return Calibration(
        bool(entry["several"]),
        _number(entry["scale"]),
        _number(entry["rivalry"]),
        tuple(map(_number, entry["biases"])),
        _number(entry["threshold"]),
        bool(entry["at_least_one"]),
    )


def _expectation_entry(expected: Expectation | None) -> dict[str, Any] | None:
    if expected is None:
        return None
    return {
        "documents": expected.documents,
        "accuracy": expected.accuracy,
        "macro_f1": expected.macro_f1,
        "coverage": [[row.threshold, row.share, row.accuracy] for row in expected.coverage],
        "confidence": _spread_entry(expected.confidence),
        "label_counts": expected.label_counts,
    }


def _expectation_of(entry: Mapping[str, Any] | None, labels: int) -> Expectation | None:
    if entry is None:
        return None
    coverage = tuple(
        Coverage(float(threshold), float(share), None if accuracy is None else float(accuracy))
        for threshold, share, accuracy in entry["coverage"]
    )
    label_counts = tuple(map(int, entry.get("label_counts", ())))
    _require(len(label_counts) in (0, labels), "labels")
    return Expectation(
        int(entry["documents"]),
        float(entry["accuracy"]),
        float(entry["macro_f1"]),
        coverage,
        _spread_of(entry.get("confidence")),
        label_counts,
    )


def _spread_entry(spread: Spread | None) -> dict[str, Any] | None:
    if spread is None:
        return None
    return {"documents": spread.documents, "mean": spread.mean, "deviation": spread.deviation}


def _spread_of(entry: Mapping[str, Any] | None) -> Spread | None:
    if entry is None:
        return None
    _require(entry["documents"] > 0, "statistics")
    return Spread(int(entry["documents"]), _number(entry["mean"]), _number(entry["deviation"]))


def _check_arrays(arrays: Mapping[str, Array]) -> None:
    for key, array in arrays.items():
        _require(array.dtype == _DTYPES[key], key)
        if array.dtype.kind == "f":
            _require(bool((abs(array) < _LARGEST).all()), key)


def _number(value: Any) -> float:
    _require(abs(value) < _LARGEST, "numbers")
    return float(value)


def _require(condition: bool, part: str) -> None:
    if not condition:
        raise ValueError(f"its {part} do not fit together")
