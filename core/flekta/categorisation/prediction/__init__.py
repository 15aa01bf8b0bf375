"""Using a model: scores, results, explanations and drift."""
