"""An analyser for any language, learnt from a treebank. See docs/trainable-analyser.md."""
