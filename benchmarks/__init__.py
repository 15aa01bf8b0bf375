"""Benchmarks: `python -m benchmarks DATA`. The method is in docs/results/speed.md."""
