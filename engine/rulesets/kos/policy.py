"""How the autopilot fights: strike every turn, from the safest stance that allows it."""

from typing import NamedTuple

from engine.protocol import Prompt
from engine.rulesets.kos.model import KosDuel, KosFighter
from engine.rulesets.kos.turns import why_not_attack


class Seen(NamedTuple):
    is_challenger: bool
    can_strike_cautiously: bool


def observe(duel: KosDuel, fighter: KosFighter) -> Seen:
    return Seen(fighter is duel.challenger, not why_not_attack(duel, fighter, "cautious"))


def best(seen: Seen, prompt: Prompt) -> str:
    """Cautious gains 2 points on the foe and Ferocious a net 1, so Neutral is never wanted."""
    stance = "cautious" if seen.can_strike_cautiously else "ferocious"
    if prompt.kind == "secret":
        # The defender can change stance before their first attack, so the guard costs them nothing.
        return stance if seen.is_challenger else "cautious"
    legal = [option.id for option in prompt.options if not option.blocked]
    return next((wanted for wanted in (f"{stance}+attack", "attack") if wanted in legal), legal[0])
