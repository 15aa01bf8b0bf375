"""What a linear learner gives, before `Linear` rounds it to bytes."""

from __future__ import annotations

from typing import NamedTuple

from flekta.arrays.ragged import Floats


class Coefficients(NamedTuple):
    weights: Floats  # Term × label.
    biases: Floats  # Per label.
