"""Benchmarks: `python -m benchmarks DATA`. The method is in docs/benchmarks.md."""
