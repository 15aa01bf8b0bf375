"""An averaged perceptron that picks one candidate per token. It knows nothing of words."""

from flekta.analysis.perceptron.attributes import combined, hashed
from flekta.analysis.perceptron.model import Perceptron
from flekta.analysis.perceptron.search import Lattice
from flekta.analysis.perceptron.templates import Features

__all__ = ["Features", "Lattice", "Perceptron", "combined", "hashed"]
