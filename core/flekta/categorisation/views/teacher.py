"""A sentence transformer: the view `embedding` runs one, and word vectors are learnt from one."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from flekta.arrays.ragged import Array
from flekta.errors import FlektaError
from flekta.runtime.locks import fork_safe_lock

DEFAULT_TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
INSTALL = 'pip install "sentence-transformers>=6" "wordfreq>=3.1"'

_WEIGHTS_SAMPLED = 4096  # Per tensor. Any training changes them, and all would take a second.


def source_of(name: str) -> str:
    """A hub name stays as given: on Windows `Path` would turn its slash into a backslash."""
    return str(Path(name).expanduser()) if name.startswith("~") else name


class Teacher:
    """`name` is a model on the Hugging Face hub, or a folder. Safe to share among threads."""

    def __init__(self, name: str = DEFAULT_TEACHER) -> None:
        try:
            from sentence_transformers import SentenceTransformer
            from transformers.utils import logging
        except ImportError as error:
            raise FlektaError(
                f"The model '{name}' needs sentence-transformers. To install it: {INSTALL}"
            ) from error
        logging.disable_progress_bar()
        try:
            self._model = SentenceTransformer(source_of(name))
        except (OSError, ValueError) as error:
            raise FlektaError(
                f"Cannot load the sentence transformer '{name}'. Give a folder that holds one, or "
                f"a name on the Hugging Face hub, such as {DEFAULT_TEACHER}. The cause: {error}"
            ) from error
        self.name = name
        self.width: int = self._model.get_embedding_dimension()
        # The tokeniser cannot be shared, and torch spreads one call over all cores anyway.
        self._lock = fork_safe_lock()

    def encode(self, texts: Sequence[str]) -> Array:
        """Text × dimension, as long as the model makes them."""
        with self._lock:
            vectors = self._model.encode(list(texts), show_progress_bar=False)
        return np.asarray(vectors, np.float32).reshape(len(texts), self.width)

    def read_words(self, words: Sequence[str]) -> Array:
        """Word × 3 × dimension: each word alone, at the first, the middle and the last layer.

        The last layer guesses at a whole sentence. The others keep more of the word.
        """
        import torch

        readings = np.empty((len(words), 3, self.width), np.float32)
        sizes = self.count_pieces(words)
        for size in np.unique(sizes):  # Words of one size need no padding.
            rows = np.flatnonzero(sizes == size).tolist()
            with self._lock, torch.inference_mode():
                pieces = self._model.tokenizer([words[row] for row in rows], return_tensors="pt")
                network = self._model.transformers_model
                layers = network(**pieces.to(network.device), output_hidden_states=True)
                states = layers.hidden_states
                inner = [states[layer][:, 1:-1] for layer in (0, len(states) // 2)]
                means = [state.mean(dim=1) for state in (*inner, states[-1])]
                readings[rows] = torch.stack(means, dim=1).cpu().numpy()
        return readings

    def count_pieces(self, words: Sequence[str]) -> Array:
        """Into how many pieces the model cuts each word: the fewer, the better it knows it."""
        with self._lock:
            pieces = self._model.tokenizer(list(words), add_special_tokens=False)["input_ids"]
        return np.array(list(map(len, pieces)))

    def checksum(self) -> str:
        digest = hashlib.sha256()
        for weights in self._model.parameters():
            digest.update(weights.detach().ravel()[:_WEIGHTS_SAMPLED].float().cpu().numpy())
        return digest.hexdigest()[:16]
