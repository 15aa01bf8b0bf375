"""The model file: a JSON manifest and arrays. docs/reference/model-file.md describes it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from flekta.analysis.recipe import recipe_of
from flekta.arrays.ragged import Array
from flekta.categorisation.calibration import Calibration
from flekta.categorisation.classifier import Classifier
from flekta.categorisation.features.extractor import Extractor
from flekta.categorisation.features.keys import Index
from flekta.categorisation.features.space import WEIGHTS, Space, Vocabulary
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.learners.neighbours import Neighbours
from flekta.categorisation.learners.registry import LEARNERS
from flekta.categorisation.learners.tree import Tree
from flekta.categorisation.model import Model
from flekta.categorisation.predictions import Coverage, Expectation
from flekta.categorisation.settings import Settings
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.registry import AnyView
from flekta.errors import FlektaError
from flekta.runtime.storage import Archive, read_archive, write_archive

KIND = "flekta model"
FORMAT = 1
# For each kind of predictor: its class, and the file's keys for its fields, in the fields' order.
_PREDICTORS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "linear": (Linear, ("levels", "steps", "biases", "binary")),
    "tree": (Tree, ("terms", "thresholds", "children", "counts", "sizes")),
    "neighbours": (Neighbours, ("indptr", "documents", "values", "marks", "voters")),
}
_DTYPES = {
    "levels": "int8",
    "marks": "bool",
    **dict.fromkeys(("indptr", "documents"), "int32"),
    **dict.fromkeys(("keys", "terms", "children", "counts", "sizes"), "int64"),
    **dict.fromkeys(("factors", "steps", "values"), "float32"),
    **dict.fromkeys(("biases", "thresholds"), "float64"),
}
_LARGEST = 1e18  # Of any float, so that no product of two overflows.


def save_model(model: Model, path: Path) -> None:
    write_archive(path, KIND, FORMAT, _archive_of(model))


def load_model(path: Path, backend: str | None = None) -> Model:
    """`backend` says where the analyser's own model is now, if it has moved."""
    archive = read_archive(path, KIND, FORMAT)
    try:
        return _model_of(archive, backend)
    except FlektaError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise FlektaError(f"{path} is damaged: {error!r}. Copy or train it again.") from error


def _archive_of(model: Model) -> Archive:
    classifier, predictor = model.classifier, model.classifier.predictor
    kinds = [name for name, (kind, _) in _PREDICTORS.items() if isinstance(predictor, kind)]
    if not kinds or model.settings.has_sklearn_learner:
        raise FlektaError(
            f"A model file cannot hold {model.settings.learner}. It holds these learners: "
            f"{', '.join(LEARNERS)}. Use one of them, or pickle the Categoriser."
        )
    vocabularies = classifier.space.vocabularies
    kind, keys = _PREDICTORS[kinds[0]]
    parts = {key: getattr(predictor, f.name) for key, f in zip(keys, fields(kind), strict=True)}
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    manifest = {
        "analyser": recipe_of(model.analyser),
        "settings": _settings_entry(model.settings),
        "text_columns": model.text_columns,
        "labels": model.labels,
        "label_form": model.label_form,
        "sizes": model.sizes,
        "views": list(map(_describe, model.extractor.views, vocabularies)),
        "predictor": {"kind": kinds[0], **{n: p for n, p in parts.items() if n not in arrays}},
        "calibration": _calibration_entry(classifier.calibration),
        "expected": _expectation_entry(classifier.expected),
        "blend": classifier.blend,
        "strongest": model.strongest,
        "names": model.names,
    }
    arrays["keys"] = np.concatenate([vocabulary.index.keys for vocabulary in vocabularies])
    arrays["factors"] = np.concatenate([vocabulary.factors for vocabulary in vocabularies])
    return Archive(manifest, {n: a.astype(_DTYPES[n], copy=False) for n, a in arrays.items()})


def _describe(view: AnyView, vocabulary: Vocabulary) -> dict[str, Any]:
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


def _model_of(archive: Archive, backend: str | None) -> Model:
    manifest = archive.manifest
    views = [entry["name"] for entry in manifest["views"]]
    extractor = Extractor.restore(manifest["analyser"], views, backend)
    for view, entry in zip(extractor.views, manifest["views"], strict=True):
        if _fingerprint(view) != entry["fingerprint"]:
            raise FlektaError(
                f"This model was trained with other vectors for the view '{view.name}' than those "
                "installed. Install the ones that it was trained with, or train it again."
            )
    classifier = _classifier_of(archive)
    names = {int(column): str(name) for column, name in manifest["names"].items()}
    strongest = tuple(tuple(map(int, columns)) for columns in manifest["strongest"])
    sizes = tuple(map(int, manifest["sizes"]))
    _require(len(sizes) == len(classifier.labels) and len(strongest) in (0, len(sizes)), "labels")
    settings, text_columns = _settings_of(manifest), map(str, manifest["text_columns"])
    form = str(manifest["label_form"])
    return Model(extractor, classifier, settings, sizes, names, strongest, (*text_columns,), form)


def _classifier_of(archive: Archive) -> Classifier:
    manifest, arrays = archive.manifest, dict(archive.arrays)
    for name, array in arrays.items():
        _require(array.dtype == _DTYPES[name], name)
        _require(array.dtype.kind != "f" or bool((abs(array) < _LARGEST).all()), name)
    labels = tuple(map(str, manifest["labels"]))
    keys, factors = arrays.pop("keys"), arrays.pop("factors")
    bounds = np.cumsum([entry["terms"] for entry in manifest["views"]])
    _require(keys.shape == factors.shape == (bounds[-1],) and len(labels) > 1, "terms")
    parts = (manifest["views"], np.split(keys, bounds[:-1]), np.split(factors, bounds[:-1]))
    kind, field_keys = _PREDICTORS[manifest["predictor"]["kind"]]
    stored = {**manifest["predictor"], **arrays}
    predictor = kind(*(stored[key] for key in field_keys))
    _require(predictor.fits(len(keys), len(labels)), "weights")
    blend = {str(name): float(share) for name, share in manifest["blend"].items()}
    return Classifier(
        labels,
        Space(tuple(map(_vocabulary_of, *parts))),
        predictor,
        _calibration_of(manifest["calibration"], len(labels)),
        _expectation_of(manifest["expected"]),
        blend,
    )


def _vocabulary_of(entry: Mapping[str, Any], keys: Array, factors: Array) -> Vocabulary:
    _require(entry["weights"] in WEIGHTS and bool((np.diff(keys, prepend=0) >= 0).all()), "terms")
    numbers = (_number(entry[name]) for name in ("length", "unknown", "least_known"))
    dense = entry["fingerprint"] is not None
    return Vocabulary(entry["name"], entry["weights"], Index(keys), factors, dense, *numbers)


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
        "rivalry": calibration.rivalry,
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
    }


def _expectation_of(entry: Mapping[str, Any] | None) -> Expectation | None:
    if entry is None:
        return None
    table = (Coverage(float(t), float(s), a and float(a)) for t, s, a in entry["coverage"])
    scores = float(entry["accuracy"]), float(entry["macro_f1"])
    return Expectation(int(entry["documents"]), *scores, tuple(table))


def _number(value: Any) -> float:
    _require(abs(value) < _LARGEST, "numbers")
    return float(value)


def _require(condition: bool, part: str) -> None:
    if not condition:
        raise ValueError(f"its {part} do not fit together")
