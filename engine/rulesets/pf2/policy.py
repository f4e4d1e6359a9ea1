"""How the autopilot plays at its best."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.protocol import Prompt
from engine.rulesets.pf2.mechanisms.challenge import ACTIONS, barred
from engine.rulesets.pf2.model import Pf2Duel, Pf2Sheet
from engine.state import Seat

Choice = str | Mapping[str, float]


class Seen(NamedTuple):
    """A duelist's own sheet, and what anyone can read from the card."""

    mechanism: str
    arms: str
    sheet: Pf2Sheet
    conditions: tuple[str, ...]
    attacks: int
    foe_pick: str
    foe_may_strike: bool


def observe(duel: Pf2Duel, seat: Seat) -> Seen:
    own = duel.fighters[seat]
    foe = duel.foe_of(own)
    return Seen(
        mechanism=duel.mechanism,
        arms=duel.options.arms,
        sheet=own.sheet,
        conditions=tuple(own.conditions),
        attacks=own.attacks,
        foe_pick=duel.shown.get(foe.seat, ""),
        foe_may_strike=not barred(duel, "strike", foe, own),
    )


def best(seen: Seen, prompt: Prompt) -> Choice:
    legal = [option.id for option in prompt.options if not option.blocked]
    return _challenge(seen, legal)


def _challenge(seen: Seen, legal: list[str]) -> Choice:
    """Score whenever it can. In between, roll whatever is likeliest to beat the foe's next pick."""
    if "disarmed" in seen.conditions:
        return "regrip"
    for scoring in ("strike", "trip", "grab"):
        if scoring in legal and (scoring != "strike" or not seen.attacks):
            return scoring
    expected = seen.foe_pick or ("strike" if seen.foe_may_strike else "")
    totals = {
        name: max(seen.sheet.skills.get(skill, 0) for skill in action.skills) + 2 * (expected in action.beats)
        for name, action in ACTIONS[seen.arms].items()
        if name in legal and action.skills
    }
    return {name: 1 for name, total in totals.items() if total == max(totals.values())}
