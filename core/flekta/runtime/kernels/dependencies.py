"""All that numba builds into a kernel: its code, its subroutines' code, and their constants."""

from __future__ import annotations

import dis
import hashlib
from collections.abc import Callable, Iterator
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np


def subroutines_of(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """Every subroutine that the function calls, directly or through another."""
    reached = [function]
    for caller in reached:  # The list grows as it is read.
        for _, value in _outer_values(caller):
            if _is_subroutine(value) and value not in reached:
                reached.append(value)
    return reached[1:]


def digest_of(function: Callable[..., Any]) -> str:
    """Changes with anything that the function reaches, in any file, but not with comments."""
    digest = hashlib.sha256()
    for reached in [function, *subroutines_of(function)]:
        parts = (reached, reached.__code__, reached.__defaults__, tuple(_outer_values(reached)))
        digest.update(_described(parts).encode(errors="backslashreplace"))
    return digest.hexdigest()


def _is_subroutine(value: Any) -> bool:
    return isinstance(value, FunctionType) and hasattr(value, "is_subroutine")


def _outer_values(function: Callable[..., Any]) -> Iterator[tuple[str, Any]]:
    """The names and values of the globals and enclosed variables that a function reads."""
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    enclosed = dict(zip(function.__code__.co_freevars, cells, strict=True))
    scopes = {"LOAD_GLOBAL": function.__globals__, "LOAD_DEREF": enclosed}
    value = None
    for instruction in _instructions(function.__code__):
        name = instruction.argval
        if instruction.opname in scopes:
            value = scopes[instruction.opname].get(name)
        elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD") and value is not None:
            value = getattr(value, name, None)  # As in `tokens.PAUSE`.
        elif instruction.opname != "EXTENDED_ARG":
            value = None
        else:
            continue
        if value is not None:
            yield name, value


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _described(value: Any) -> str:
    """Like `repr`, but whole, and the same in every process."""
    if isinstance(value, CodeType):
        names = (value.co_names, value.co_varnames, value.co_freevars, value.co_argcount)
        return _described((value.co_code, value.co_consts, names))
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        return f"{getattr(value, '_fields', '')}({','.join(map(_described, value))})"
    if isinstance(value, frozenset):
        return repr(sorted(map(_described, value)))
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, Enum):
        return _described((value.name, value.value))
    if isinstance(value, type):
        fields = getattr(value, "_fields", ()), getattr(value, "_field_defaults", {})
        return f"{value.__qualname__}{fields}"
    if isinstance(value, FunctionType):
        return f"{value.__module__}.{value.__qualname__}"
    return repr(value)
