"""From a form to its possible readings."""
