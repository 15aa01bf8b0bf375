"""`Name=value|Name=value`, as in CoNLL-U's MISC and the `extras` column of Parquet."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from flekta.arrays.ragged import Array
from flekta.arrays.strings import Strings
from flekta.formats.escapes import changed_by, escape


def attribute_columns(values: Mapping[str, Array], size: int) -> tuple[list[Strings], Array]:
    """Columns to set side by side, and whether each row has any attribute. Empty ones drop out."""
    columns = [Strings.of([""], np.zeros(size, np.int32))]
    opened = np.zeros(size, np.bool_)
    for name, array in values.items():
        texts = array.tolist()
        strings = Strings.of(texts)
        present = strings.ends > strings.starts
        columns.append(Strings.of(["", f"{name}=", f"|{name}="], present * (1 + opened)))
        columns.append(strings.patched(changed_by(escape, texts, strings, b"|\\")))
        opened |= present
    return columns, opened
