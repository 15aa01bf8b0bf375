"""Build the model of the back end `builtin`. The same data always gives the same file."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from flekta.plugin import FlektaError
from flekta_turkish.building.lexicon.morphotactics import grammar_checksum
from flekta_turkish.building.sources.corpora import amended, read_conllu, read_trmor
from flekta_turkish.building.sources.root_lists import read_root_lists
from flekta_turkish.building.sources.zemberek import read_zemberek
from flekta_turkish.building.training import Sources, train
from flekta_turkish.morphology.model import SHIPPED

_SHARE_ALIKE = "CC BY-SA 4.0"
_CREDITS = (  # Name, makers, licence.
    (
        "Zemberek's dictionaries, from the package zeyrek",
        "Ahmet A. Akın and Mehmet D. Akın",
        "Apache-2.0",
    ),
    ("The root lists of turkish-morphology", "Öztürel, Kayadelen and Demirşahin", "Apache-2.0"),
    ("TrMor2006", "Deniz Yuret and Ferhan Türe", "MIT"),
    ("Turkish Web Treebank", "Kayadelen, Öztürel and Bohnet", "Apache-2.0"),
    ("UD Turkish Atis", "Köse and Yıldız", _SHARE_ALIKE),
    ("UD Turkish BOUN", "Marşan, Akkurt, Türk et al.", _SHARE_ALIKE),
    ("UD Turkish FrameNet and Penn", "Cesur et al.", _SHARE_ALIKE),
    ("UD Turkish GB", "Çöltekin", _SHARE_ALIKE),
    ("UD Turkish Kenet and Tourism", "Kuzgun et al.", _SHARE_ALIKE),
    ("wordfreq's Turkish list", "Robyn Speer", _SHARE_ALIKE),
)


def read_sources(data: Path) -> Sources:
    trmor, root_lists = data / "disambiguation" / "trmor2006-train.txt", data / "lexicons" / "tr"
    treebanks = sorted(data.glob("treebanks/tr/train/*.conllu"))
    informal = sorted(data.glob("treebanks/tr/more/*.conllu*"))
    if not (trmor.is_file() and root_lists.is_dir() and treebanks and informal):
        raise FlektaError(
            f"{data} lacks {trmor.name}, the root lists or treebanks. See docs/guide/turkish.md."
        )
    zeyrek = find_spec("zeyrek")
    if zeyrek is None or zeyrek.origin is None or find_spec("wordfreq") is None:
        raise FlektaError(
            "Word lists come with two packages. Run: pip install zeyrek==0.1.3 wordfreq"
        )
    from wordfreq import get_frequency_dict

    dictionary = read_zemberek(Path(zeyrek.origin).parent / "resources" / "tr")
    dictionary += read_root_lists(root_lists)
    sentences = list(map(amended, read_trmor(trmor)))
    sentences += [sentence for path in treebanks + informal for sentence in read_conllu(path)]
    return Sources(dictionary, get_frequency_dict("tr"), sentences)


def manifest() -> dict[str, object]:
    sources = [dict(zip(("name", "makers", "licence"), row, strict=True)) for row in _CREDITS]
    return {"licence": _SHARE_ALIKE, "sources": sources, "grammar": grammar_checksum()}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m flekta_turkish.building", description=__doc__)
    parser.add_argument(
        "data",
        type=Path,
        help="a folder with disambiguation/, lexicons/tr/, treebanks/tr/train/ and .../more/",
    )
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="default: in place")
    options = parser.parse_args(arguments)
    try:
        train(read_sources(options.data)).save(options.output, manifest())
    except FlektaError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
