"""python -m flekta_czech.training TREEBANKS LEXICONS"""

from __future__ import annotations

import argparse
import gc
from pathlib import Path

import wordfreq

from flekta.plugin import train_pack
from flekta_czech import PACK
from flekta_czech.training.sources import read_sources

CREDITS = (
    "This pack: CC BY-SA 4.0.",
    "UD Czech-CAC, by Barbora Hladká and Daniel Zeman: CC BY-SA 4.0.",
    "UD Czech-CLTT, by Barbora Hladká, Daniel Zeman and Martin Popel: CC BY-SA 4.0.",
    "UD Czech-Poetry, by Silvie Cinková: CC BY-SA 4.0.",
    "Corpus of Czech Verse, by Petr Plecháč and Robert Kolár, Institute of Czech Literature, "
    "Czech Academy of Sciences: CC BY-SA 4.0.",
    "UniMorph's Czech paradigms from Wiktionary: CC BY-SA 3.0.",
    "The dictionary plin/slovnik, by Grác, Husárová and Ryšavá: public domain.",
    "wordfreq's Czech and English lists, by Robyn Speer, which count Wikipedia, OpenSubtitles, "
    "the SUBTLEX lists of Marc Brysbaert et al., and others: CC BY-SA 4.0.",
    "The project's own sentences and word lists, which are model-labelled.",
)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the Czech language pack.")
    parser.add_argument("treebanks", type=Path, help="a folder of CoNLL-U files")
    parser.add_argument("lexicons", type=Path, help="the folder of slovnik/ and the two lists")
    parser.add_argument("-o", "--output", type=Path, default=PACK)
    arguments = parser.parse_args()
    treebanks = sorted(arguments.treebanks.glob("*.conllu"))
    if not treebanks:
        parser.error(f"{arguments.treebanks} has no .conllu files")
    gc.disable()  # It would keep searching millions of small objects that all stay in use.
    czech, english = wordfreq.get_frequency_dict("cs"), wordfreq.get_frequency_dict("en")
    sources = read_sources(treebanks, arguments.lexicons, czech, english)
    pack = train_pack(
        "cs",
        sources.sentences,
        listed=sources.listed,
        evidence=sources.evidence,
        frequencies=czech,
        credits=CREDITS,
    )
    pack.save(arguments.output)


if __name__ == "__main__":
    main()
