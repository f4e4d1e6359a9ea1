"""Seconds and forfeits."""

from engine.errors import Refused
from engine.rulesets.ringward.events import Forfeited, StoodIn
from engine.rulesets.ringward.model import SECOND, RingwardDuel, RingwardFighter
from engine.state import DUELIST
from engine.table import Table


def admit_second(duel: RingwardDuel, second: RingwardFighter) -> None:
    if duel.begun:
        raise Refused("A Second must be named before the first exchange.")
    if any(other.role == SECOND and other.side == second.side for other in duel.fighters.values()):
        raise Refused("That side has already named its Second.")


def may_stand_in(duel: RingwardDuel, fighter: RingwardFighter) -> bool:
    return fighter.role == SECOND and fighter.standing and not fighter.stood_down and not duel.begun


def stand_in(duel: RingwardDuel, second: RingwardFighter, table: Table) -> None:
    """The two change places, once and for all."""
    principal = duel.duelist_of(second.side)
    second.role, principal.role = DUELIST, SECOND
    principal.stood_down = True
    table.emit(StoodIn(second.seat, principal.seat))


def forfeit(duel: RingwardDuel, absentee: RingwardFighter, table: Table) -> None:
    table.emit(Forfeited(absentee.seat))
    duel.end([duel.foe_of(absentee)], "by forfeit")
