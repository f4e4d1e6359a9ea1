"""What can happen in a Suikoden duel or war."""

from dataclasses import dataclass
from typing import Literal

from engine.checks import Check, DamageRoll
from engine.state import Seat
from engine.table import Event

Strike = Literal["blow", "critical", "counter", "overpower", "contest"]


@dataclass(slots=True)
class BonusDeclared(Event):
    seat: Seat
    action: str
    """Empty for a side that takes none."""


@dataclass(slots=True)
class Settled(Event):
    """The declared actions have been dealt with."""

    by_gm: bool


@dataclass(slots=True)
class Foiled(Event):
    seat: Seat
    pick: str


@dataclass(slots=True)
class Hinted(Event):
    seat: Seat
    pick: str


@dataclass(slots=True)
class Readied(Event):
    """One side waits for the other, so that fate's dice fall together."""

    seat: Seat


@dataclass(slots=True)
class PickRolled(Event):
    seat: Seat
    face: int
    pick: str


@dataclass(slots=True)
class WasLate(Event):
    seats: list[Seat]


@dataclass(slots=True)
class Revealed(Event):
    picks: dict[Seat, str]


@dataclass(slots=True)
class AttackRolled(Event):
    attack: Check
    target: Seat
    armor_class: int
    hit: bool


@dataclass(slots=True)
class Contested(Event):
    rolls: list[tuple[Check, Check]]
    winner: Seat
    losers_wins: int


@dataclass(slots=True)
class Struck(Event):
    how: Strike
    target: Seat
    roll: DamageRoll
    damage: int
    extra_face: int | None


@dataclass(slots=True)
class StoodOff(Event):
    guards: list[Seat]


@dataclass(slots=True)
class Clashed(Event):
    rolls: list[tuple[Check, Check]]
    """None are made for an unopposed unit."""
    winner: Seat
    score: tuple[int, int]
    """The winner's points, then the loser's."""
