"""UDPipe 1 by itself, with its default settings and no parser.

python -m benchmarks.peers.udpipe train MODEL TREEBANK...
python -m benchmarks.peers.udpipe train-briefly MODEL TREEBANK...
python -m benchmarks.peers.udpipe train-tokeniser EPOCHS TREEBANK...
python -m benchmarks.peers.udpipe time MODEL CORPUS DOCUMENTS
"""

import sys
import time
from pathlib import Path

from ufal import udpipe

from benchmarks.peers.recipes import read


def train(
    treebanks: list[str], tagger: str = udpipe.Trainer.DEFAULT, tokeniser: str = udpipe.Trainer.NONE
) -> bytes:
    sentences, error = udpipe.Sentences(), udpipe.ProcessingError()
    reader = udpipe.InputFormat.newConlluInputFormat()
    for treebank in treebanks:
        reader.setText(Path(treebank).read_text(encoding="utf-8"))
        while reader.nextSentence(sentence := udpipe.Sentence(), error):
            sentences.push_back(sentence)
    # Without a trained tokeniser it uses its quick generic one, so only the tagger counts.
    options = (tokeniser, tagger, udpipe.Trainer.NONE)
    model = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), *options, error
    )
    if error.occurred():
        sys.exit(error.message)
    return bytes(model)


def seconds_to_tag(path: str, texts: list[str], sample: int) -> float:
    """Timed on the first texts, and scaled to all by their characters."""
    model = udpipe.Model.load(path)
    tagger = udpipe.Pipeline(
        model, "generic_tokenizer", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu"
    )
    start = time.perf_counter()
    for text in texts[:sample]:
        tagger.process(text)
    return (time.perf_counter() - start) * sum(map(len, texts)) / sum(map(len, texts[:sample]))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["train", model, *treebanks]:
            Path(model).write_bytes(train(treebanks))
        case ["train-briefly", model, *treebanks]:  # For a model that is only timed.
            Path(model).write_bytes(train(treebanks, "iterations=3"))
        case ["train-tokeniser", epochs, *treebanks]:  # Only to be timed.
            train(treebanks, udpipe.Trainer.NONE, f"epochs={epochs}")
        case ["time", model, corpus, count]:
            print(seconds_to_tag(model, read(corpus)[0], int(count)))
        case _:
            sys.exit(__doc__)
