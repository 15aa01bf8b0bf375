"""Which arguments can share machine code, told without importing numba."""

from __future__ import annotations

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
    if isinstance(argument, int) and argument.bit_length() >= 64:
        return "uint64"
    return name
