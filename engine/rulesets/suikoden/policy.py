"""The `best` policy: the equilibrium of the duel as its seat knows it."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

from engine.protocol import Prompt
from engine.rulesets.suikoden.chances import Arms
from engine.rulesets.suikoden.equilibrium import mix_at
from engine.rulesets.suikoden.model import SuikodenDuel, SuikodenSheet
from engine.rulesets.suikoden.picks import ACTIONS, UNITS
from engine.sheets import ability_modifier
from engine.state import Seat
from engine.view import health_of
from engine.voice import Voice


class Position(NamedTuple):
    own: Arms
    foe: Arms
    own_hp: int
    """The HP that it can lose before it is beaten, which `until` may make less than all it has."""
    foe_hp: int


def observe(duel: SuikodenDuel, seat: Seat) -> Position | None:
    """A hidden foe is taken for one's own match, as hurt as its wound word says. War has nothing to see."""
    if duel.options.at_war:
        return None
    own = duel.fighters[seat]
    foe = duel.foe_of(own)
    assumed, foe_hp = foe, foe.hp
    if foe.hidden:
        share, _ = health_of(foe, Voice(duel))
        assumed, foe_hp = own, ceil(share * own.max_hp)
    return Position(
        _arms(own.sheet),
        _arms(assumed.sheet),
        own.hp - duel.options.beaten_at(own.max_hp),
        foe_hp - duel.options.beaten_at(assumed.max_hp),
    )


def best(seen: Position | None, prompt: Prompt) -> str | Mapping[str, float]:
    if prompt.kind != "secret":
        return prompt.options[0].id  # No bonus action, or fate's roll.
    if seen is None:
        return dict.fromkeys(UNITS, 1)  # Each unit beats one and loses to one, so even odds are unbeatable.
    return dict(zip(ACTIONS, mix_at(*seen), strict=True))


def _arms(sheet: SuikodenSheet) -> Arms:
    return Arms(sheet.ac, sheet.attack, sheet.damage, ability_modifier(sheet.strength))
