"""From terms to a matrix: counting, selecting and weighting."""
