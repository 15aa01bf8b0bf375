"""Which arguments can share machine code, told without importing numba."""

from __future__ import annotations

from itertools import chain
from typing import Any

import numpy as np


def signature_of(argument: Any) -> str:
    """A description that differs wherever numba's type of the argument would."""
    if isinstance(argument, np.ndarray):
        flags = argument.flags
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "strided"
        return f"{argument.dtype.str} {argument.ndim} {layout} {flags.writeable} {flags.aligned}"
    name = type(argument).__qualname__
    if isinstance(argument, tuple):
        fields = getattr(argument, "_fields", "")
        return f"{name}{fields}({', '.join(map(signature_of, argument))})"
    return name


def classes_of(argument: Any) -> tuple[Any, ...]:
    """Its class, followed by an array's dtype or by the same for each item of a tuple."""
    if isinstance(argument, np.ndarray):
        return type(argument), argument.dtype
    if isinstance(argument, tuple):
        return type(argument), *chain.from_iterable(map(classes_of, argument))
    return (type(argument),)
