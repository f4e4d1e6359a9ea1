"""Dueling initiative: a secret skill each round, which also grants that round's reaction."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.protocol import Option, Prompt
from engine.rulesets.pf2 import rolls
from engine.rulesets.pf2.events import Noted, RolledInitiative
from engine.rulesets.pf2.gear import titled
from engine.rulesets.pf2.model import Pf2Duel, Pf2Fighter
from engine.state import Seat
from engine.table import Table


class Reaction(NamedTuple):
    id: str
    name: str
    effect: str


REACTIONS = {
    "deception": Reaction(
        "deceptive-sidestep",
        "Deceptive Sidestep",
        "the foe rerolls a plain melee hit, at −2 against Intimidation",
    ),
    "intimidation": Reaction(
        "bullying-press", "Bullying Press", "your melee hit gives frightened 1, or 2 against Perception"
    ),
    "perception": Reaction(
        "sense-weakness",
        "Sense Weakness",
        "the foe is off-guard to a Strike, or until their turn against Deception",
    ),
}
SKILL_OPTIONS = [
    Option(skill, titled(skill), f"{each.name}: {each.effect}.") for skill, each in REACTIONS.items()
]
_HOLD = (Option("reaction:off", "Hold my reaction", "It will not fire until you turn it back on."),)
_FIRE = (Option("reaction:on", "Use my reaction", "It fires at its first chance in each round."),)


def roll_initiative(duel: Pf2Duel, skills: Mapping[Seat, str], table: Table) -> None:
    """An NPC wins ties, and others reroll. Only its owner sees a roll that would name a secret skill."""
    one, other = duel.duelists()
    secret = duel.options.initiative == "dueling"
    while True:
        ranks = []
        for fighter in (one, other):
            skill = rolls.skill(fighter, skills[fighter.seat])
            check = rolls.roll(fighter, "initiative", [skill], table, secret=secret)
            table.emit(RolledInitiative(check, secret), only_to=fighter.seat if secret else None)
            ranks.append((check.total, fighter.npc))
        if ranks[0] != ranks[1]:
            break
    duel.order = [one.seat, other.seat] if ranks[0] > ranks[1] else [other.seat, one.seat]
    table.emit(Noted("first", duel.order[0]))


def reacts(fighter: Pf2Fighter, skill: str, table: Table) -> bool:
    """Fire this skill's reaction, if the fighter has it to use."""
    if fighter.initiative_skill != skill or fighter.reacted or fighter.holds_reaction:
        return False
    fighter.reacted = True
    table.emit(Noted(REACTIONS[skill].id, fighter.seat))
    return True


def standing_order(fighter: Pf2Fighter) -> Prompt:
    reaction = REACTIONS.get(fighter.initiative_skill)
    question = f"Your reaction this round is {reaction.name}." if reaction else "Your dueling reaction:"
    return Prompt(fighter.seat, question, _FIRE if fighter.holds_reaction else _HOLD, "private")
