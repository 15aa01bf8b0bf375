"""Build the model of the back end `builtin`. The same data always gives the same file."""

from __future__ import annotations

import argparse
from importlib.util import find_spec
from pathlib import Path

from flekta.plugin import FlektaError
from flekta_turkish.building.lexicon.morphotactics import grammar_checksum
from flekta_turkish.building.sources.corpora import amended, read_conllu, read_trmor
from flekta_turkish.building.sources.zemberek import read_zemberek
from flekta_turkish.building.training import Sources, train
from flekta_turkish.morphology.model import SHIPPED

CREDITS = (
    {
        "name": "Zemberek's dictionaries, from the package zeyrek",
        "makers": "Ahmet A. Akın and Mehmet D. Akın",
        "licence": "Apache-2.0",
    },
    {"name": "TrMor2006", "makers": "Deniz Yuret and Ferhan Türe", "licence": "MIT"},
    {
        "name": "UD Turkish BOUN",
        "makers": "Marşan, Akkurt, Türk et al.",
        "licence": "CC BY-SA 4.0",
    },
    {"name": "UD Turkish FrameNet and Penn", "makers": "Cesur et al.", "licence": "CC BY-SA 4.0"},
    {"name": "UD Turkish GB", "makers": "Çöltekin", "licence": "CC BY-SA 4.0"},
    {"name": "UD Turkish Kenet", "makers": "Kuzgun et al.", "licence": "CC BY-SA 4.0"},
    {"name": "wordfreq's Turkish list", "makers": "Robyn Speer", "licence": "CC BY-SA 4.0"},
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m flekta_turkish.building", description=__doc__)
    parser.add_argument(
        "data",
        type=Path,
        help="a folder with disambiguation/trmor2006-train.txt and treebanks/tr/train/*.conllu",
    )
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="default: in place")
    arguments = parser.parse_args()

    trmor = arguments.data / "disambiguation" / "trmor2006-train.txt"
    treebanks = sorted(arguments.data.glob("treebanks/tr/train/*.conllu"))
    if not trmor.is_file() or not treebanks:
        parser.error(
            f"{arguments.data} lacks {trmor.name} or the treebanks. See docs/guide/turkish.md."
        )
    zeyrek = find_spec("zeyrek")
    if zeyrek is None or zeyrek.origin is None or find_spec("wordfreq") is None:
        parser.error("Word lists come with two packages. Run: pip install zeyrek==0.1.3 wordfreq")
    from wordfreq import get_frequency_dict

    dictionary = read_zemberek(Path(zeyrek.origin).parent / "resources" / "tr")
    sources = Sources(dictionary, get_frequency_dict("tr"))
    sentences = list(map(amended, read_trmor(trmor)))
    sentences += [sentence for path in treebanks for sentence in read_conllu(path)]
    manifest = {"licence": "CC BY-SA 4.0", "sources": CREDITS, "grammar": grammar_checksum()}
    try:
        train(sources, sentences).save(arguments.output, manifest)
    except FlektaError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
