"""What can happen in a Suikoden duel."""

from dataclasses import dataclass
from typing import Literal

from engine.checks import Check, DamageRoll
from engine.state import Seat
from engine.table import Event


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


@dataclass(slots=True)
class Struck(Event):
    how: Literal["blow", "counter", "overpower", "contest"]
    target: Seat
    roll: DamageRoll
    damage: int
    extra_d12: int = 0


@dataclass(slots=True)
class StoodOff(Event):
    pass
