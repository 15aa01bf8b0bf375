"""Columnar documents, the tokeniser, and the file formats that hold analysed text."""
