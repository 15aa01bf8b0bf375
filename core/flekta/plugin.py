"""All that a plugin imports. See docs/plugins.md."""

from flekta.analysis.declarations import API_VERSION, Backend, Language, Steps, View
from flekta.analysis.loading import steps_of
from flekta.analysis.perceptron import Features, Lattice, Perceptron, combined, hashed
from flekta.errors import FlektaError
from flekta.hookspecs import hookimpl
from flekta.kernels import kernel, subroutine
from flekta.storage import Archive, read_archive, write_archive
from flekta.text.analyses import Analyses, Analysis, Candidates
from flekta.text.columns import (
    Array,
    Column,
    Ints,
    code_points,
    lengths,
    objects,
    offsets_of,
    owners,
    select_runs,
    text_of,
)
from flekta.text.conventions import FileHabits, Orthography
from flekta.text.documents import Chunks, Depth, Documents, Word
from flekta.text.shapes import Shape, shape_of
from flekta.text.spelling import normalise, strip_diacritics
from flekta.text.treebank import (
    TreebankSentence,
    TreebankToken,
    TreebankWord,
    read_treebank,
    treebank_documents,
)

__all__ = [
    "API_VERSION",
    "Analyses",
    "Analysis",
    "Archive",
    "Array",
    "Backend",
    "Candidates",
    "Chunks",
    "Column",
    "Depth",
    "Documents",
    "Features",
    "FileHabits",
    "FlektaError",
    "Ints",
    "Language",
    "Lattice",
    "Orthography",
    "Perceptron",
    "Shape",
    "Steps",
    "TreebankSentence",
    "TreebankToken",
    "TreebankWord",
    "View",
    "Word",
    "code_points",
    "combined",
    "hashed",
    "hookimpl",
    "kernel",
    "lengths",
    "normalise",
    "objects",
    "offsets_of",
    "owners",
    "read_archive",
    "read_treebank",
    "select_runs",
    "shape_of",
    "steps_of",
    "strip_diacritics",
    "subroutine",
    "text_of",
    "treebank_documents",
    "write_archive",
]
