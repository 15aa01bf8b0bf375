"""Reading the dictionaries, corpora and word lists that the model is built from."""
