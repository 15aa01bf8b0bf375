"""A decision tree (CART, splitting by entropy), and its rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array, owners
from flekta.categorisation.targets import Targets

_LEAST_IN_LEAF = 2


@dataclass(frozen=True)
class Condition:
    term: int
    threshold: float
    above: bool


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and children come after their parent."""

    terms: Array  # Per node: the term that it asks about, or -1 in a leaf.
    thresholds: Array
    children: Array  # Node × 2: where to go up to the threshold, and above it.
    counts: Array  # Node × label: training documents.
    sizes: Array  # Per node: training documents.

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

    def scores(self, rows: CsrMatrix) -> Array:
        leaves = np.zeros(len(rows), np.intp)
        for documents, _, _, nodes in self._walk(rows):
            leaves[documents] = nodes
        return self._log_odds(leaves)

    def contributions(self, rows: CsrMatrix, labels: Array) -> Array:
        contributions = np.zeros(len(rows.data) + 1)  # The last takes those of absent terms.
        for documents, entries, parents, nodes in self._walk(rows):
            gains = self._log_odds(nodes) - self._log_odds(parents)
            contributions[entries] += gains[np.arange(len(nodes)), labels[documents]]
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

    def _log_odds(self, nodes: Array) -> Array:
        counts = self.counts[nodes]
        return np.asarray(np.log((counts + 1) / (self.sizes[nodes, None] - counts + 1)))

    def _walk(self, rows: CsrMatrix) -> Iterator[tuple[Array, Array, Array, Array]]:
        """Per level: the documents that move, the entries asked about (or -1), whence, whither."""
        asked = np.flatnonzero(np.isin(rows.indices, self.terms, kind="table"))
        cells = owners(rows.indptr)[asked].astype(np.int64) * rows.width + rows.indices[asked]
        order = cells.argsort()
        cells, asked = np.append(cells[order], len(rows) * rows.width), np.append(asked[order], -1)
        values = np.append(rows.data, np.float32(0))
        documents, nodes = np.arange(len(rows)), np.zeros(len(rows), np.intp)
        while (inner := self.terms[nodes] >= 0).any():
            documents, parents = documents[inner], nodes[inner]
            wanted = documents * rows.width + self.terms[parents]
            places = cells.searchsorted(wanted)
            entries = np.where(cells[places] == wanted, asked[places], -1)
            above = values[entries] > self.thresholds[parents]
            nodes = self.children[parents, above.astype(np.intp)]
            yield documents, entries, parents, nodes


def fit_tree(rows: CsrMatrix, targets: Targets) -> Tree:
    from sklearn.tree import DecisionTreeClassifier

    matrix = rows.to_scipy()
    learner = DecisionTreeClassifier(
        criterion="entropy", min_samples_leaf=_LEAST_IN_LEAF, random_state=0
    )
    grown = learner.fit(matrix, targets.indicators if targets.multilabel else targets.ids).tree_
    counts = grown.decision_path(matrix).T @ targets.indicators.astype(np.int32)
    children = np.stack([grown.children_left, grown.children_right], axis=1)
    terms = np.maximum(grown.feature, -1)
    return Tree(terms, grown.threshold.copy(), children, counts, grown.n_node_samples.copy())
