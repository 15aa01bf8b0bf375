"""Documents as columns, their tokens and analyses, and how a language is written."""
