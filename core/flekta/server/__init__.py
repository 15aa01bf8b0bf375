"""`flekta serve`: models and analysers behind HTTP."""
