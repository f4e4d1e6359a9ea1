"""Solves a zero-sum game in which each side has three choices."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import inf

Triple = Sequence[float]
Matrix = Sequence[Triple]
"""What the row's side gains, by its choice and then the column's."""

_PAIRS = tuple(combinations(range(3), 2))
_PURE: Matrix = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


def solve(gains: Matrix, tolerance: float) -> tuple[Triple, Triple]:
    """The row's mix and the column's, such that neither gains more than `tolerance` by changing.

    If rounding leaves no pair that close, the closest.
    """
    (a, b, c), (d, e, f), (g, h, i) = gains
    closest, least_gap = (_PURE[0], _PURE[0]), inf
    for mixes in _candidates(gains):
        (p, q, r), (x, y, z) = mixes
        most_conceded = max(a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z)
        least_secured = min(a * p + d * q + g * r, b * p + e * q + h * r, c * p + f * q + i * r)
        if (gap := most_conceded - least_secured) <= tolerance:
            return mixes
        if gap < least_gap:
            closest, least_gap = mixes, gap
    return closest


def expected(gains: Matrix, row_mix: Triple, column_mix: Triple) -> float:
    (a, b, c), (d, e, f), (g, h, i) = gains
    (p, q, r), (x, y, z) = row_mix, column_mix
    return p * (a * x + b * y + c * z) + q * (d * x + e * y + f * z) + r * (g * x + h * y + i * z)


def _candidates(gains: Matrix) -> Iterator[tuple[Triple, Triple]]:
    """Some solution uses equally many rows and columns, and leaves each side indifferent among them."""
    row_mix, column_mix = _levelling(gains), _levelling(list(zip(*gains, strict=True)))
    if row_mix and column_mix:
        yield row_mix, column_mix
    for (top, bottom), (left, right) in product(_PAIRS, _PAIRS):
        a, b, c, d = gains[top][left], gains[top][right], gains[bottom][left], gains[bottom][right]
        if (a - b) * (d - c) >= 0 and (a - c) * (d - b) >= 0 and (total := (a - b) + (d - c)):
            yield _mix_of_two(top, bottom, (d - c) / total), _mix_of_two(left, right, (d - b) / total)
    safest_row = max(range(3), key=lambda row: min(gains[row]))
    safest_column = min(range(3), key=lambda column: max(row[column] for row in gains))
    yield _PURE[safest_row], _PURE[safest_column]


def _levelling(gains: Matrix) -> Triple | None:
    """The mix of all three rows against which every column does the same, if there is one."""
    (a, b, c), (d, e, f), (g, h, i) = gains
    p = (e - d) * (i - g) - (h - g) * (f - d)
    q = (h - g) * (c - a) - (b - a) * (i - g)
    r = (b - a) * (f - d) - (e - d) * (c - a)
    total = p + q + r
    if not total or min(p * total, q * total, r * total) < 0:
        return None
    return p / total, q / total, r / total


def _mix_of_two(first: int, second: int, share_of_first: float) -> Triple:
    mix = [0.0, 0.0, 0.0]
    mix[first], mix[second] = share_of_first, 1 - share_of_first
    return mix
