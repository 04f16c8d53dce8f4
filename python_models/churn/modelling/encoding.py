"""Turns feature columns into matrices. Everything here is learned from training rows alone."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from churn.modelling.data import TooLittleDataError, numbers
from churn.modelling.stored import Array, Stored, StoredArray
from churn.modelling.wording import Feature

MAX_LEVELS = 30


def common_levels(column: pa.ChunkedArray) -> list[str]:
    """The most frequent levels, in alphabetical order. The rest count as unseen."""
    counts = pc.value_counts(column.drop_null()).to_pylist()
    commonest = sorted(counts, key=lambda level: (-level["counts"], level["values"]))
    return sorted(level["values"] for level in commonest[:MAX_LEVELS])


def level_codes(column: pa.ChunkedArray, levels: Sequence[str]) -> Array:
    codes = pc.index_in(column, pa.array(levels, column.type))
    return np.asarray(codes.fill_null(-1).to_numpy())


def varying(rows: pa.Table, features: Sequence[Feature]) -> list[Feature]:
    """A feature whose input is missing is constant or empty, and drops out here."""

    def varies(feature: Feature) -> bool:
        column = rows[feature.feature]
        if column.null_count:
            return bool(column.null_count < len(column))
        extremes = pc.min_max(column).as_py()
        return bool(extremes["min"] != extremes["max"])

    found = [feature for feature in features if varies(feature)]
    if not found:
        raise TooLittleDataError("every feature is the same for all customers")
    return found


class Encoder(Stored):
    """One column per number, with NaN kept, and one per level of a category."""

    columns: list[tuple[str, str | None]]

    @classmethod
    def fit(cls, rows: pa.Table, features: Sequence[Feature]) -> Self:
        columns: list[tuple[str, str | None]] = []
        for feature in varying(rows, features):
            name = feature.feature
            if feature.is_category:
                columns += [(name, level) for level in common_levels(rows[name])]
            else:
                columns.append((name, None))
        return cls(columns=columns)

    @property
    def sources(self) -> list[str]:
        return [name for name, _ in self.columns]

    def matrix(self, rows: pa.Table) -> Array:
        matrix = np.empty((len(self.columns), len(rows)), np.float32)
        for at, (name, level) in enumerate(self.columns):
            if level is None:
                matrix[at] = numbers(rows, name)
            else:
                matrix[at] = pc.equal(rows[name], level).fill_null(False).to_numpy()
        return np.ascontiguousarray(matrix.T)


def signed_log(values: Array) -> Array:
    # NumPy's log is vectorised on more processors than its log1p is.
    return np.asarray(np.copysign(np.log(1 + np.abs(values)), values))


class Scaler(Stored):
    """Standardises for the linear stages. A gap becomes the mean, with an indicator beside it."""

    mean: StoredArray
    scale: StoredArray
    gappy: list[int]
    gap_share: StoredArray

    @classmethod
    def fit(cls, matrix: Array) -> Self:
        is_gap = np.isnan(matrix)
        present = np.maximum((~is_gap).sum(axis=0), 1)
        mean = np.nansum(matrix, axis=0, dtype=np.float64) / present
        spread = np.sqrt(np.nansum((matrix - mean) ** 2, axis=0) / present)
        gap_share = is_gap.mean(axis=0)
        gappy = np.flatnonzero((gap_share > 0) & (gap_share < 1))
        scale = np.where(spread > 1e-5, 1 / np.maximum(spread, 1e-5), 0)
        return cls(mean=mean, scale=scale, gappy=gappy.tolist(), gap_share=gap_share[gappy])

    @property
    def origins(self) -> list[int]:
        """For each output column, the input column it comes from."""
        return [*range(len(self.mean)), *self.gappy]

    def __call__(self, matrix: Array) -> Array:
        width = len(self.mean)
        out = np.empty((len(matrix), width + len(self.gappy)), np.float32)
        scaled = (matrix - self.mean.astype(np.float32)) * self.scale.astype(np.float32)
        is_gap = np.isnan(scaled)
        scaled[is_gap] = 0
        # A linear model must not run away on a customer far outside what it saw.
        np.clip(scaled, -6, 6, out=out[:, :width])
        out[:, width:] = is_gap[:, self.gappy] - self.gap_share.astype(np.float32)
        return out
