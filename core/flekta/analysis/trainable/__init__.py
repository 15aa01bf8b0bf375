"""An analyser for any language, learnt from a treebank. See docs/guide/train-analyser.md."""
