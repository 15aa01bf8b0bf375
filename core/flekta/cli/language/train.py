"""`flekta language train`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from flekta.cli import console
from flekta.cli.options import Lang

Treebanks = Annotated[
    list[Path], typer.Argument(metavar="TREEBANK...", help="CoNLL-U files.", show_default=False)
]


def train(
    treebanks: Treebanks,
    lang: Lang,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the pack.")
    ],
    forms: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="More words: form and lemma, then perhaps UPOS, features and a count, with tabs.",
        ),
    ] = None,
    simplemma: Annotated[
        bool, typer.Option(help="Learn from simplemma's dictionary, if it has the language.")
    ] = True,
    credit: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A source and its licence, to keep inside the pack."),
    ] = None,
) -> None:
    """Train an analyser on treebanks. Use it as --backend trained:FILE."""
    from flekta.adapters.published import code_in
    from flekta.analysis.discovery import registry
    from flekta.analysis.trainable.training.evidence import SIMPLEMMA_CREDIT, simplemma_evidence
    from flekta.analysis.trainable.training.training import train_pack
    from flekta.analysis.trainable.training.treebanks import (
        annotated,
        read_form_lists,
        read_treebanks,
    )
    from flekta.runtime.storage import check_output

    language = registry().language(lang, plugin_needed=False)
    check_output(output, [*treebanks, *(forms or ())])
    sentences = read_treebanks(treebanks)
    tagged, bare = read_form_lists(forms or ())
    code = code_in("simplemma", language.code)
    words, lemmas = simplemma_evidence(code) if simplemma else ([], [])
    console.say(
        f"Training on {len(sentences):,} sentences, {len(tagged) + len(bare):,} listed forms "
        f"and {len(words):,} forms from simplemma."
    )
    train_pack(
        language.code,
        annotated(sentences),
        listed=tagged,
        evidence=(words + [form for form, _ in bare], lemmas + [lemma for _, lemma in bare]),
        fold=language.orthography.fold,
        credits=[*(credit or ()), *([SIMPLEMMA_CREDIT] if words else ())],
    ).save(output)
    console.say(f"Wrote {output}. Use it with: --lang {language.code} --backend trained:{output}")
