"""Picking rows by weight."""

import numpy as np

from plants.geometry.tables import Array


class Chooser:
    """Gives what a search of the weights' running total would, but from a table of where to start."""

    def __init__(self, weights: Array) -> None:
        totals = np.cumsum(weights)
        self._whole, self._bounds = totals[-1:].sum(), np.append(totals[:-1], np.inf)
        self._bins = 2 * len(totals) + 1
        bins = np.ceil(totals[:-1] * (self._bins / max(self._whole, 1e-300)) + 1e-6).astype(np.intp)
        self._starts = np.cumsum(np.bincount(bins, minlength=self._bins + 1))

    def __call__(self, chances: Array) -> Array:
        """A row for each chance, from 0 to 1."""
        wanted, rows = chances * self._whole, self._starts.take((chances * self._bins).astype(np.intp))
        rows += self._bounds.take(rows) < wanted
        short = np.flatnonzero(self._bounds.take(rows) < wanted)
        rows[short] = np.searchsorted(self._bounds, wanted[short])
        return rows
