"""The algorithms that learn labels from a matrix."""
