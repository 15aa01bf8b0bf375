"""All that a plugin imports. See docs/plugins.md."""

from flekta.analysis.declarations import API_VERSION, Backend, Language, Steps, View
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
    "FileHabits",
    "FlektaError",
    "Ints",
    "Language",
    "Orthography",
    "Steps",
    "TreebankSentence",
    "TreebankToken",
    "TreebankWord",
    "View",
    "Word",
    "code_points",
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
    "strip_diacritics",
    "subroutine",
    "text_of",
    "treebank_documents",
    "write_archive",
]
