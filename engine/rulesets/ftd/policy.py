"""The autopilot's `best`: get back on your feet, set up with the move action, attack, and follow up."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.protocol import Prompt
from engine.rulesets.ftd import gear, initiative, slots
from engine.rulesets.ftd.state import FtdDuel
from engine.rulesets.ftd.words import ABILITIES, OTHER_RANGE
from engine.state import Seat

_MANEUVERS = ("trip", "disarm", "daze", "stagger", "wind", "stun", "sunder", "hurt", "knock")
"""From most to least useful. Special is left out, since only a GM can give it an effect."""


class Seen(NamedTuple):
    has_move: bool = False
    has_quick: bool = False
    unarmed: bool = False
    feinted: bool = False
    wrong_range: bool = False
    """The foe leads, and would not at the other range, going by the weapons in plain view."""
    approach: str = ""
    """In Quick Combat, the ability to fight with."""


def observe(duel: FtdDuel, seat: Seat) -> Seen:
    me = duel.fighters[seat]
    if not me.target:
        return Seen(approach=max(ABILITIES[:2], key=me.sheet.score))
    foe = duel.fighters[me.target]
    pair, wrong_range = duel.pair(me, foe), False
    if pair.leader != seat and pair.lead == "length":
        other = OTHER_RANGE[pair.range]
        longer_by = initiative.length(duel, me, other) - initiative.held_length(duel, foe, other)
        wrong_range = longer_by > 0 if other == "reach" else longer_by < 0
    return Seen(
        slots.has(me.unspent, slots.MOVE),
        slots.has(me.unspent, slots.QUICK),
        gear.usable(duel, me.weapon).is_bare_hands,
        bool(me.feinted),
        wrong_range,
    )


def best(seen: Seen, prompt: Prompt) -> str:
    offered = [option.id for option in prompt.options if not option.blocked]
    return next(option for option in _wishes(seen, offered) if option in offered)


def _wishes(seen: Seen, offered: list[str]) -> Iterator[str]:
    if seen.approach:
        yield f"fight:{seen.approach}"
    if following_up := [option for option in offered if option[:9] == "maneuver:"]:
        for maneuver in _MANEUVERS if seen.wrong_range else _MANEUVERS[:-1]:
            yield from (option for option in following_up if maneuver in option)
        yield "pass"
    if seen.has_move:
        yield from ("escape", "stand", "retrieve") if seen.unarmed else ("escape", "stand", "charge")
    if seen.unarmed and seen.has_quick:
        yield from (option for option in offered if option[:7] == "switch:" and _draws(option))
    if seen.has_move:
        if seen.wrong_range:
            yield "shift"
        if not seen.feinted:
            yield "feint"
        yield from ("reposition:cover", "reposition")
    yield from ("attack", "stand", "recover:dazed", "recover:staggered", "recover:hurt", "parry", "end")


def _draws(option: str) -> bool:
    return not option.endswith((":stow", "/offhand"))
