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
Simplemma = Annotated[
    bool,
    typer.Option(
        help="Learn from simplemma's dictionary. It helps a small treebank, but it is under the "
        "Open Database License and may rule out commercial use."
    ),
]
Wordfreq = Annotated[
    bool,
    typer.Option(help="Learn from wordfreq's list (CC BY-SA 4.0), if that package is installed."),
]
Forms = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE",
        help="More words: form and lemma, then perhaps UPOS, features and a count, with tabs.",
    ),
]
Credits = Annotated[
    list[str] | None,
    typer.Option(metavar="TEXT", help="A source of your data, and its licence. Can repeat."),
]


def train(
    treebanks: Treebanks,
    lang: Lang,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the pack.")
    ],
    forms: Forms = None,
    simplemma: Simplemma = False,
    wordfreq: Wordfreq = True,
    credit: Credits = None,
) -> None:
    """Train an analyser on treebanks. Use it as --backend trained:FILE.

    The licences of its sources pass to the result. The command names them, and so does the pack.
    """
    from flekta.analysis.discovery import registry
    from flekta.analysis.trainable.pack import KIND
    from flekta.analysis.trainable.training.treebanks import read_treebanks
    from flekta.runtime.archive import archive_kind
    from flekta.runtime.output import check_output
    from flekta.scaffolding.training import PackTrainer, WordSources, collector_paused

    language = registry().language(lang, plugin_needed=False)
    check_output(output, [*treebanks, *(forms or ())], archive_kind(KIND))
    sources = WordSources(forms or (), simplemma, wordfreq, credit or ())
    with collector_paused():
        sentences = read_treebanks(treebanks)
        trainer = PackTrainer(language, sources)
        for line in trainer.summary(sentences):
            console.say(line)
        trainer.train(sentences, output)
    console.say(f"Wrote {output}. Use it with: --lang {language.code} --backend trained:{output}")
