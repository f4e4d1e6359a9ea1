"""All that rules may do to the world: roll dice and say what happened."""

from typing import NamedTuple

from engine.dice import DiceSource, Roll, Throw
from engine.state import AnyFighter, Seat


class Event:
    """A fact. Subclasses are dataclasses that hold seats and numbers, never sentences or fighters."""

    __slots__ = ()


class Blow(NamedTuple):
    by: Seat
    to: Seat
    damage: int


class Table:
    """Collects what one input does."""

    def __init__(self, dice: DiceSource) -> None:
        self._dice = dice
        self.rolls: list[Roll] = []
        self.events: list[tuple[Event, Seat | None]] = []
        self.blows: list[Blow] = []

    def roll(
        self, seat: Seat, purpose: str, number: int, sides: int, *, secret: bool = False
    ) -> tuple[int, ...]:
        """Throw dice for the seat that would throw them at a table. `purpose` is shown to everyone."""
        roll = self._dice.roll(Throw(seat, purpose, number, sides, secret))
        self.rolls.append(roll)
        return roll.faces

    def die(self, seat: Seat, purpose: str, sides: int, *, secret: bool = False) -> int:
        return self.roll(seat, purpose, 1, sides, secret=secret)[0]

    def emit(self, event: Event, *, only_to: Seat | None = None) -> None:
        self.events.append((event, only_to))

    def wound(self, victim: AnyFighter, damage: int, *, by: AnyFighter | None) -> None:
        """Take HP, never below 0. The recap repeats the damage in public unless `by` is None."""
        victim.hp = max(0, victim.hp - damage)
        if by is not None:
            self.blows.append(Blow(by.seat, victim.seat, damage))
