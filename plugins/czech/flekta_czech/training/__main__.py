"""python -m flekta_czech.training TREEBANKS LEXICONS"""

from __future__ import annotations

import argparse
from pathlib import Path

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
    "The project's own sentences.txt and word lists, which are model-labelled.",
    "simplemma's Czech dictionary, by Adrien Barbaresi. Its first source is Michal Měchura's "
    "lemmatization lists: Open Database License.",
)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the Czech language pack.")
    parser.add_argument("treebanks", type=Path, help="a folder of CoNLL-U files")
    parser.add_argument("lexicons", type=Path, help="the folder of the verse and Wiktionary lists")
    parser.add_argument("-o", "--output", type=Path, default=PACK)
    arguments = parser.parse_args()
    treebanks = sorted(arguments.treebanks.glob("*.conllu"))
    if not treebanks:
        parser.error(f"{arguments.treebanks} has no .conllu files")
    sources = read_sources(treebanks, arguments.lexicons)
    sentences = [sentence for found in sources.treebanks.values() for sentence in found]
    pack = train_pack(
        "cs", sentences, listed=sources.listed, evidence=sources.evidence, credits=CREDITS
    )
    pack.save(arguments.output)


if __name__ == "__main__":
    main()
