"""Benchmarks: `python -m benchmarks DATA`. The method is in docs/results/method.md."""
