"""The ways of finding terms or vectors in analysed documents."""
