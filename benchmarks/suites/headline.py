"""The README's table, put together from those that the other suites have published."""

from collections.abc import Iterator

from benchmarks.harness import Bench
from benchmarks.tables import Table, published


def run(bench: Bench) -> Iterator[Table]:
    czech, mean = _row("czech", "CAC"), _row("accuracy", "Mean")
    ours, simplemma = (_row("boun", tool)["Lemma"] for tool in ("flekta", "simplemma"))
    analyse, train = "Analyse to Parquet", "Train the default"
    rows = [
        *_group(
            "Czech lemmas: accuracy on CAC; time on 9,000 articles",
            ("Analyse", "cs-ctdc", czech["Lemma"]),
            {"simplemma": (analyse, czech["simplemma's lemma"]), "UDPipe": (analyse, None)},
        ),
        *_group(
            "Turkish lemmas: accuracy on BOUN; time on 30,000 articles",
            ("Analyse", "tr-42bin", ours),
            {"simplemma": (analyse, simplemma)},
        ),
        *_group(
            "Categories: macro-F1 over ten corpora; training on 30,000 articles",
            ("Classify", "tr-42bin", mean["flekta"]),
            {
                "tuned": (train, mean["tuned"]),
                "fasttext": (train, mean["fasttext"]),
                "plain": ("Train lemma+prefix5", mean["plain"]),
            },
        ),
    ]
    header = ["Job", "Tool", "Score", "Seconds", "Start-up, s", "Memory, MB", "Model, MB"]
    yield Table("headline", header, rows)


def _group(
    title: str, ours: tuple[str, str, str], peers: dict[str, tuple[str, str | None]]
) -> Iterator[list[object]]:
    """flekta's row, timed beside the first peer, and then each peer's."""
    use, corpus, our_score = ours
    races = {peer: _row("speed", job, corpus, peer) for peer, (job, _) in peers.items()}
    entries = [(title, "flekta", our_score, next(iter(races.values())), "flekta")]
    entries += [(None, peer, score, races[peer], "Peer") for peer, (_, score) in peers.items()]
    for job, tool, score, race, side in entries:
        *_, start_up, size = _row("footprint", use, corpus, tool).values()
        name = f"**{tool}**" if job else tool
        seconds, memory = float(race[f"{side}, s"]), race[f"{side}, MB"]
        yield [job, name, score and float(score), seconds, start_up, memory, size]


def _row(table: str, *keys: str) -> dict[str, str]:
    """The row that begins with these cells."""
    return next(row for row in published(table) if tuple(row.values())[: len(keys)] == keys)
