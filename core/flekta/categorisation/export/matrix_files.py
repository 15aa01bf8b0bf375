"""Feature matrices for other tools: Weka's ARFF, and the format of SVMlight and LIBSVM."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.categorisation.estimators.labels import Labelling
from flekta.categorisation.targets import Targets, indicators_of
from flekta.errors import FlektaError
from flekta.runtime.output import OutputKind, atomic_output

MATRIX_FILE = OutputKind(
    "an exported matrix", rb"\A(@relation flekta\n|([\d,]*\n)*[\d,]* \d+:-?\d)"
)
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def write_matrix(
    path: str | os.PathLike[str],
    matrix: Any,
    labels: Any,
    names: Iterable[str] | None = None,
    classes: Iterable[object] | None = None,
) -> None:
    """Write a labelled feature matrix for Weka, LIBSVM or another tool.

    Parameters
    ----------
    path
        The file to write. Its name ends in `.arff` or `.svmlight`.
    matrix
        Any sparse or dense matrix, with a row per document.
    labels
        A label, or a list of labels, for each row.
    names
        A name for each column. Only ARFF keeps them.
    classes
        All the labels, in the order in which svmlight numbers them from 1. By default, those that
        occur, sorted. Give the training labels here when you write a test matrix.

    Examples
    --------
    >>> flekta.write_matrix("two.svmlight", [[0, 2], [1, 0]], ["sport", "kultura"])
    >>> print(open("two.svmlight").read(), end="")
    2 2:2.0
    1 1:1.0
    """
    form = Path(path).suffix.lower().removeprefix(".")
    if form not in WRITERS:
        raise FlektaError(
            f"Cannot tell the format from the name {path}. End it in .arff or .svmlight."
        )
    rows, (labelling, own) = CsrMatrix.of(matrix), Labelling.of(labels)
    columns = list(map(str, range(1, rows.width + 1) if names is None else names))
    if (len(own), len(columns)) != (len(rows), rows.width):
        raise FlektaError(
            f"The matrix has {len(rows)} rows and {rows.width} columns, for {len(own)} labels and "
            f"{len(columns)} names. Give a label for each row, and a name for each column."
        )
    known = tuple(map(str, labelling.classes if classes is None else classes))
    if missing := set().union(*own).difference(known):
        raise FlektaError(f"The label {min(missing)!r} is not among the classes. Add it to them.")
    if not np.isfinite(rows.data).all():
        raise FlektaError("The matrix holds values that are missing or infinite. Replace them.")
    with atomic_output(Path(path)) as file:
        targets = Targets(known, indicators_of(own, known), labelling.shape != "single")
        WRITERS[form](file, rows, targets, columns)


def write_arff(file: BinaryIO, rows: CsrMatrix, targets: Targets, names: Sequence[str]) -> None:
    """The class comes last. With several labels per document, each label is an attribute."""
    if targets.multilabel:
        classes = {f"label:{label}": "0,1" for label in targets.labels}
    else:
        classes = {"class": ",".join(map(_quoted, targets.labels))}
    kinds = ["numeric"] * len(names) + [f"{{{values}}}" for values in classes.values()]
    attributes = zip(_distinct([*names, *classes]), kinds, strict=True)
    header = (f"@attribute {_quoted(name)} {kind}\n" for name, kind in attributes)
    file.write(f"@relation flekta\n\n{''.join(header)}\n@data\n".encode(errors="replace"))
    for values, indicators in zip(_values(rows, "{} {}", 0), targets.indicators, strict=True):
        if targets.multilabel:
            values += [f"{rows.width + label} 1" for label in np.flatnonzero(indicators)]
        else:
            values.append(f"{rows.width} {_quoted(targets.labels[indicators.argmax()])}")
        file.write(f"{{{','.join(values)}}}\n".encode(errors="replace"))


def write_svmlight(file: BinaryIO, rows: CsrMatrix, targets: Targets, names: Sequence[str]) -> None:
    """Labels and columns count from 1. LIBSVM reads no comments, so nothing is named."""
    for values, indicators in zip(_values(rows, " {}:{}", 1), targets.indicators, strict=True):
        labels = ",".join(map(str, np.flatnonzero(indicators) + 1))
        file.write(f"{labels}{''.join(values)}\n".encode())


WRITERS = {"arff": write_arff, "svmlight": write_svmlight}


def _values(rows: CsrMatrix, pattern: str, first_column: int) -> Iterator[list[str]]:
    matrix = rows.to_scipy()
    matrix.sum_duplicates()
    for start, end in pairwise(matrix.indptr.tolist()):
        columns = (matrix.indices[start:end] + first_column).tolist()
        yield list(map(pattern.format, columns, matrix.data[start:end].astype(str).tolist()))


def _quoted(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'"


def _distinct(names: Iterable[str]) -> list[str]:
    """Weka refuses two attributes of one name."""
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        while name in taken:
            name += f"#{number}"
        taken[name] = None
    return list(taken)
