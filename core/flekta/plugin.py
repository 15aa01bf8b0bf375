"""All that a plugin imports. See docs/guide/plugins.md."""

from typing import TYPE_CHECKING

from flekta.analysis.declarations import API_VERSION, Backend, Language, Steps, View
from flekta.analysis.loading import load, steps_of
from flekta.analysis.perceptron import Features, Lattice, Perceptron, combined, hashed
from flekta.analysis.readings import Choices, Readings
from flekta.analysis.trainable.backend import pack_backend
from flekta.analysis.trainable.training.evidence import (
    WORDFREQ_CREDIT,
    simplemma_credit,
    simplemma_evidence,
    wordfreq_frequencies,
)
from flekta.arrays.ragged import (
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
from flekta.errors import FlektaError
from flekta.formats.conllu.treebank import (
    TreebankSentence,
    TreebankToken,
    TreebankWord,
    read_treebank,
    treebank_documents,
)
from flekta.hookspecs import hookimpl
from flekta.runtime.archive import Archive, read_archive, write_archive
from flekta.runtime.kernels import kernel, subroutine
from flekta.runtime.locks import fork_safe_lock
from flekta.runtime.processes import Workers
from flekta.text.analyses import Analyses, Analysis, Candidates, Tag
from flekta.text.conventions import FileHabits, Orthography
from flekta.text.documents import Chunks, Depth, Documents, Word
from flekta.text.identity import checksum_of
from flekta.text.shapes import Shape, shape_of
from flekta.text.spelling import normalise, strip_diacritics

if TYPE_CHECKING:
    from flekta.analysis.trainable.training.training import train_pack

__all__ = [
    "API_VERSION",
    "WORDFREQ_CREDIT",
    "Analyses",
    "Analysis",
    "Archive",
    "Array",
    "Backend",
    "Candidates",
    "Choices",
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
    "Readings",
    "Shape",
    "Steps",
    "Tag",
    "TreebankSentence",
    "TreebankToken",
    "TreebankWord",
    "View",
    "Word",
    "Workers",
    "checksum_of",
    "code_points",
    "combined",
    "fork_safe_lock",
    "hashed",
    "hookimpl",
    "kernel",
    "lengths",
    "load",
    "normalise",
    "objects",
    "offsets_of",
    "owners",
    "pack_backend",
    "read_archive",
    "read_treebank",
    "select_runs",
    "shape_of",
    "simplemma_credit",
    "simplemma_evidence",
    "steps_of",
    "strip_diacritics",
    "subroutine",
    "text_of",
    "train_pack",
    "treebank_documents",
    "wordfreq_frequencies",
    "write_archive",
]


def __getattr__(name: str) -> object:
    # Every command imports the plugins, and few commands train.
    if name == "train_pack":
        from flekta.analysis.trainable.training.training import train_pack

        return train_pack
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
