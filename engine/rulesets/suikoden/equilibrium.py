"""Solves the duel over both fighters' HP, from the last blow backwards.

A position's value is the chance to win from it, with a draw as half a win. Each round is a three by
three game whose payoffs are the values of the positions that it can lead to.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from operator import mul

from engine.rulesets.suikoden.chances import Arms, Spread, contest_chance, threat
from engine.rulesets.suikoden.matrix_game import Matrix, Triple, expected, solve

GRID = 48
"""The most HP a side that is solved point by point. More is counted in steps, which bounds the work."""
_EVEN: Triple = (1 / 3, 1 / 3, 1 / 3)
_NOTHING_AT_STAKE = 1e-9
_PRECISION = 1e-5
_MOST_REFINEMENTS = 20
_BOLDEST_STEP = 0.75


def mix_at(own: Arms, foe: Arms, own_hp: int, foe_hp: int) -> Triple:
    """The odds with which to Attack, Defend and make a Desperate Attack, given the HP each has to lose."""
    own_step, foe_step = _step(own_hp), _step(foe_hp)
    cell = (own_hp - 1) // own_step * GRID + (foe_hp - 1) // foe_step
    return _mixes(own, foe, own_step, foe_step)[3 * cell : 3 * cell + 3]


def _step(hp: int) -> int:
    """The least power of two that fits `hp` on the grid, so that a long duel needs few tables."""
    return 1 << ((hp - 1) // GRID).bit_length()


class _Loss:
    """A spread of damage as the chances to lose 0, 1, 2 or more steps of HP."""

    def __init__(self, spread: Spread, step: int) -> None:
        chances = [0.0] * (GRID + 2)
        for amount, chance in spread:
            # Part of a step is that chance of a whole one, which keeps the average.
            steps, part = divmod(min(amount, GRID * step), step)
            chances[steps] += chance * (1 - part / step)
            chances[steps + 1] += chance * part / step
        self.some = 1 - chances[0]
        """The chance to lose any step at all."""
        self._at_least = [sum(chances[steps:]) for steps in range(GRID + 1)]
        while not chances[-1]:
            chances.pop()
        self._by_steps = chances[1:]

    def average(self, below: Sequence[float], if_beaten: float) -> float:
        """The sum of chance times value over every loss. `below` has the values from 1 step left, upwards."""
        survived: float = sum(map(mul, self._by_steps, reversed(below)))
        return survived + self._at_least[len(below) + 1] * if_beaten


@lru_cache(maxsize=128)
def _mixes(own: Arms, foe: Arms, own_step: int, foe_step: int) -> Sequence[float]:
    """Three odds for every cell of the grid, by own HP and then the foe's."""
    deal, deal_guard, deal_double, deal_contest = (_Loss(each, foe_step) for each in threat(own, foe))
    take, take_guard, take_double, take_contest = (_Loss(each, own_step) for each in threat(foe, own))
    stronger = contest_chance(own, foe)
    weaker = 1 - stronger
    moves_on = (
        (1 - (1 - deal.some) * (1 - take.some), deal_guard.some, take_double.some),
        (take_guard.some, 0.0, deal.some),
        (deal_double.some, take.some, stronger * deal_contest.some + weaker * take_contest.some),
    )
    mixes, lean = array("f"), 0.5
    # By the foe's HP and then one's own: each position's value, and its value once a blow is dealt.
    columns: list[list[float]] = [[] for _ in range(GRID)]
    columns_after_blow: list[list[float]] = [[] for _ in range(GRID)]
    foe_falls_too = [deal.average([0.0] * steps, 0.5) for steps in range(GRID)]
    for _ in range(GRID):
        row: list[float] = []
        for column, after_blow, if_beaten in zip(columns, columns_after_blow, foe_falls_too, strict=True):
            dealt = deal.average(row, 1)
            traded = take.average(after_blow, if_beaten) + (1 - take.some) * dealt
            contested = stronger * deal_contest.average(row, 1) + weaker * take_contest.average(column, 0)
            onward = (
                (traded, deal_guard.average(row, 1), take_double.average(column, 0)),
                (take_guard.average(column, 0), 0.0, dealt),
                (deal_double.average(row, 1), take.average(column, 0), contested),
            )
            value, mix, lean = _solve_round(onward, moves_on, lean)
            mixes.extend(mix)
            row.append(value)
            column.append(value)
            after_blow.append(dealt + (1 - deal.some) * value)
    return mixes


def _solve_round(onward: Matrix, moves_on: Matrix, lean: float) -> tuple[float, Triple, float]:
    """A position's value, mix and lean. Each pairing `moves_on` with some chance, or else repeats the round.

    So the value appears in its own payoffs: it is the one at which the round gains nothing on average.
    The lean is where it lies between being overpowered (0) and overpowering (1). That changes little
    from cell to cell, so the last cell's is the first guess for Newton's method.
    """
    worst, best = onward[0][2] / moves_on[0][2], onward[2][0] / moves_on[2][0]
    stake = best - worst
    value, mix, tolerance = worst + lean * stake, _EVEN, stake * _PRECISION
    if stake < _NOTHING_AT_STAKE:
        return value, mix, lean  # Rounding would decide the mix, and might choose to Defend for ever.
    low, high = 0.0, 1.0
    for _ in range(_MOST_REFINEMENTS):
        gains = [
            (a - x * value, b - y * value, c - z * value)
            for (a, b, c), (x, y, z) in zip(onward, moves_on, strict=True)
        ]
        mix, foe_mix = solve(gains, tolerance)
        change = expected(gains, mix, foe_mix) / expected(moves_on, mix, foe_mix)
        if abs(change) <= tolerance:
            value += change
            break
        low, high = (value, high) if change > 0 else (low, value)
        # Left to itself, Newton's method can swing between two guesses where guards are hard to pass.
        value = value + change if abs(change) < _BOLDEST_STEP * (high - low) else (low + high) / 2
    return value, mix, (value - worst) / stake
