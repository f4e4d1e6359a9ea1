"""What a viewer may be shown of a duel. Nothing that is drawn reads the state any other way."""

from typing import NamedTuple

from engine.protocol import AnyRuleset
from engine.state import DUELIST, AnyDuel, AnyFighter, Seat
from engine.typed import listed
from engine.voice import Voice

WOUND_WORDS = (
    (1.0, "Unhurt"),
    (0.75, "Wounded"),
    (0.5, "Bloodied"),
    (0.25, "Barely standing"),
    (0.0, "Down"),
)
"""Each word, with the share of HP that stands for it when the real share is hidden."""


class FighterView(NamedTuple):
    seat: Seat
    name: str
    is_duelist: bool
    health: str
    """`12/30 HP`, or a wound word. Empty where HP is not at stake."""
    health_share: float | None
    """None where HP is not at stake. For a hidden fighter it says no more than the wound word."""
    points: int | None
    conditions: tuple[str, ...]
    rows: tuple[str, ...]


class View(NamedTuple):
    round: str
    situation: tuple[str, ...]
    fighters: tuple[FighterView, ...]


def view(ruleset: AnyRuleset, duel: AnyDuel, *, sees_hidden: bool = False) -> View:
    voice = Voice(duel, sees_hidden)
    return View(
        round=f"{ruleset.round_word} {duel.round}",
        situation=tuple(ruleset.situation(duel, voice)),
        fighters=tuple(_fighter_view(ruleset, fighter, voice) for fighter in duel.fighters.values()),
    )


def _fighter_view(ruleset: AnyRuleset, fighter: AnyFighter, voice: Voice) -> FighterView:
    meters = ruleset.meters(voice.duel) if fighter.role == DUELIST else ()
    share, health = health_of(fighter, voice) if "hp" in meters else (None, "")
    rows = list(ruleset.describe(voice.duel, fighter, voice))
    if edges := [
        edge for edge in (fighter.gm_edge, fighter.gm_modifier and f"{fighter.gm_modifier:+}") if edge
    ]:
        rows.append(f"Next d20: {listed(edges)} (GM)")
    conditions = (*ruleset.conditions_of(voice.duel, fighter), *(["yielded"] if fighter.yielded else []))
    points = fighter.points if "points" in meters else None
    return FighterView(
        fighter.seat, fighter.name, fighter.role == DUELIST, health, share, points, conditions, tuple(rows)
    )


def health_of(fighter: AnyFighter, voice: Voice) -> tuple[float, str]:
    share = fighter.hp / fighter.max_hp
    if voice.sees(fighter.seat):
        return share, f"{fighter.hp}/{fighter.max_hp} HP"
    if 0.75 < share < 1:
        return WOUND_WORDS[1]
    return min(band for band in WOUND_WORDS if band[0] >= share)


def verdict(duel: AnyDuel) -> str:
    """`Ada wins`, or `A draw`."""
    assert duel.outcome is not None
    names = [duel.fighters[seat].name for seat in duel.outcome.winners]
    return (
        f"{listed(names)} {'wins' if len(names) == 1 else 'win'}"
        if names
        else duel.outcome.verdict or "A draw"
    )
