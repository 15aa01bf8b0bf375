"""A decision tree (CART, splitting by entropy), and its rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Floats, Indices, owners
from flekta.categorisation.targets import Targets

_LEAST_IN_LEAF = 2


@dataclass(frozen=True)
class Condition:
    term: int
    threshold: float
    above: bool


class _Descent(NamedTuple):
    """The documents that go one level down. Each array has an item for each of them."""

    documents: Indices
    entries: Indices  # The stored value that the parent asks about, or -1 if the term is absent.
    parents: Indices
    children: Indices


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and children come after their parent."""

    terms: Indices  # Per node: the term that it asks about, or -1 in a leaf.
    thresholds: Floats
    children: Indices  # Node × 2: where to go up to the threshold, and above it.
    counts: Indices  # Node × label: training documents.
    sizes: Indices  # Per node: training documents.

    def fits(self, width: int, labels: int) -> bool:
        nodes, inner = len(self.terms), np.flatnonzero(self.terms >= 0)
        shapes = (self.thresholds.shape, self.children.shape, self.counts.shape, self.sizes.shape)
        if not nodes or shapes != ((nodes,), (nodes, 2), (nodes, labels), (nodes,)):
            return False
        children = self.children[inner]
        return bool(
            ((self.terms >= -1) & (self.terms < width)).all()
            and ((children > inner[:, None]) & (children < nodes)).all()
            and ((self.counts >= 0) & (self.counts <= self.sizes[:, None])).all()
        )

    def scores(self, rows: CsrMatrix) -> Floats:
        leaves = np.zeros(len(rows), np.intp)
        for step in self._walk(rows):
            leaves[step.documents] = step.children
        return self._log_odds(leaves)

    def contributions(self, rows: CsrMatrix, labels: Indices) -> Floats:
        contributions = np.zeros(len(rows.data) + 1)  # The last takes those of absent terms.
        for step in self._walk(rows):
            gains = self._log_odds(step.children) - self._log_odds(step.parents)
            contributions[step.entries] += gains[np.arange(len(gains)), labels[step.documents]]
        return contributions[:-1]

    def rules(self) -> Iterator[tuple[tuple[Condition, ...], int]]:
        """The conditions that lead to each leaf, and the leaf."""
        waiting: list[tuple[tuple[Condition, ...], int]] = [((), 0)]
        while waiting:
            conditions, node = waiting.pop()
            if self.terms[node] < 0:
                yield conditions, node
                continue
            for above, child in enumerate(self.children[node].tolist()):
                asked = Condition(int(self.terms[node]), float(self.thresholds[node]), bool(above))
                waiting.append(((*conditions, asked), child))

    def _log_odds(self, nodes: Indices) -> Floats:
        counts = self.counts[nodes]
        return np.asarray(np.log((counts + 1) / (self.sizes[nodes, None] - counts + 1)))

    def _walk(self, rows: CsrMatrix) -> Iterator[_Descent]:
        """Take all the documents down the tree together."""
        # The values that any node asks about, sorted by their cell's number in the matrix.
        asked = np.flatnonzero(np.isin(rows.indices, self.terms, kind="table"))
        cells = owners(rows.indptr)[asked].astype(np.int64) * rows.width + rows.indices[asked]
        order = cells.argsort()
        # One more cell ends every search, and the entry -1 has the value 0.
        cells = np.append(cells[order], len(rows) * rows.width)
        asked = np.append(asked[order], -1)
        values = np.append(rows.data, np.float32(0))

        documents, nodes = np.arange(len(rows)), np.zeros(len(rows), np.intp)
        while (inner := self.terms[nodes] >= 0).any():
            documents, parents = documents[inner], nodes[inner]
            wanted = documents * rows.width + self.terms[parents]
            places = cells.searchsorted(wanted)
            entries = np.where(cells[places] == wanted, asked[places], -1)
            above = values[entries] > self.thresholds[parents]
            nodes = self.children[parents, above.astype(np.intp)]
            yield _Descent(documents, entries, parents, nodes)


def fit_tree(rows: CsrMatrix, targets: Targets) -> Tree:
    from sklearn.tree import DecisionTreeClassifier

    matrix = rows.to_scipy()
    learner = DecisionTreeClassifier(
        criterion="entropy", min_samples_leaf=_LEAST_IN_LEAF, random_state=0
    )
    labels = targets.indicators if targets.multilabel else targets.ids
    tree = learner.fit(matrix, labels, sample_weight=targets.sample_weights).tree_
    # A tree stores whole numbers of documents, so the lightest document counts as one.
    weights = targets.weights / targets.weights.min()
    visits = tree.decision_path(matrix).T  # Node × document.
    counts = np.rint(visits @ (targets.indicators * weights[:, None])).astype(np.int64)
    sizes = np.rint(visits @ weights).astype(np.int64)
    children = np.stack([tree.children_left, tree.children_right], axis=1)
    return Tree(np.maximum(tree.feature, -1), tree.threshold.copy(), children, counts, sizes)
