"""One module per suite. Its `run(bench)` yields tables."""
