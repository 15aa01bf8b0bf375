"""Turning strings and pairs into the integers that the perceptron reads."""

from __future__ import annotations

from collections.abc import Collection
from zlib import crc32

import numpy as np

from flekta.arrays.ragged import Array, Ints


def hashed(strings: Collection[str]) -> Ints:
    """A number per string, the same in every process and release.

    Parameters
    ----------
    strings : collection of str

    Returns
    -------
    Ints
        The empty string gives 0.

    Examples
    --------
    >>> from flekta.plugin import hashed
    >>> hashed(["", "a"]).tolist()
    [0, -390611389]
    """
    codes = (crc32(string.encode("utf-8", "surrogatepass")) for string in strings)
    return np.fromiter(codes, np.uint32, len(strings)).view(np.int32)


def combined(*columns: Array) -> Ints:
    """One attribute that stands for several together, such as a root with its tag.

    Parameters
    ----------
    *columns : Array
        Integers, all of one length.

    Returns
    -------
    Ints

    Examples
    --------
    >>> from flekta.plugin import combined, hashed
    >>> first, second = combined(hashed(["ev", "ev"]), hashed(["Noun", "Verb"]))
    >>> bool(first == second)
    False
    """
    mixed = np.zeros(len(columns[0]), np.uint32)
    for column in columns:
        mixed += column.astype(np.uint32)
        mixed *= np.uint32(0x9E3779B1)
        mixed ^= mixed >> np.uint32(15)
    return mixed.view(np.int32)
