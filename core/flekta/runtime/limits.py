"""How much input flekta takes. docs/guide/files.md states these figures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.text.documents import Documents

DOCUMENT_CHARACTERS = 50_000_000
TOKEN_CHARACTERS = 100_000

# Prose compresses to a third of its size, and CoNLL-U to about a tenth.
EXPANSION_RATIO = 200
EXPANSION_ALLOWANCE = 100_000_000
# What a row costs beyond its text. Without it, 100 MB could be fifty million documents.
BYTES_PER_ROW = 100


def check_document(name: str, characters: int, remedy: str = "Split it.") -> None:
    if characters > DOCUMENT_CHARACTERS:
        raise FlektaError(
            f"{name} is past the limit of {DOCUMENT_CHARACTERS:,} characters for one document. "
            + remedy
        )


def check_text(name: str, text: str) -> None:
    """Both limits, before the text is tokenised. Any long run without a space counts as a token."""
    check_document(name, len(text))
    if len(text) > TOKEN_CHARACTERS and max(map(len, text.split()), default=0) > TOKEN_CHARACTERS:
        raise FlektaError(f"{name} has a token past the limit of {TOKEN_CHARACTERS:,} characters.")


def check_tokens(documents: Documents) -> None:
    forms = documents.forms
    if len(longest := max(forms.values, key=len, default="")) > TOKEN_CHARACTERS:
        token = (forms.ids == forms.values.index(longest)).argmax()
        index = int(documents.token_offsets.searchsorted(token, "right")) - 1
        name = repr(documents.metadata.ids[index][:80]) if documents.metadata.ids else index + 1
        raise FlektaError(
            f"The document {name} has a token past the limit of {TOKEN_CHARACTERS:,} characters: "
            f"{longest[:20]!r}... Remove it, or put spaces into it."
        )


def expands_too_far(packed_bytes: int, unpacked_bytes: int) -> bool:
    return unpacked_bytes > max(EXPANSION_ALLOWANCE, EXPANSION_RATIO * packed_bytes)


def check_expansion(name: str, packed_bytes: int, unpacked_bytes: int) -> None:
    if expands_too_far(packed_bytes, unpacked_bytes):
        raise FlektaError(
            f"{name} unpacks to over {EXPANSION_ALLOWANCE // 10**6} MB and over {EXPANSION_RATIO} "
            f"times its size, which is the limit. (A row counts as {BYTES_PER_ROW} bytes more.) "
            "If you trust it, store it without compression."
        )
