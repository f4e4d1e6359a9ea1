"""The d20 check and the damage roll, kept whole so that a card can show its working."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.dice import Dice
from engine.state import AnyFighter, Seat
from engine.table import Table


class Modifier(NamedTuple):
    source: str
    value: int
    stacks: bool = True
    """False for one that applied but was outdone by another of its type."""


class Check(NamedTuple):
    seat: Seat
    faces: tuple[int, ...]
    natural: int
    modifiers: Sequence[Modifier]
    total: int
    advantages: Sequence[str]
    disadvantages: Sequence[str]


class DamageRoll(NamedTuple):
    seat: Seat
    dice: Dice
    throws: tuple[tuple[int, ...], ...]
    """The kept faces first. Two throws with advantage or disadvantage, none when maximised."""
    total: int
    advantages: Sequence[str]
    disadvantages: Sequence[str]


def roll_check(
    table: Table,
    fighter: AnyFighter,
    purpose: str,
    modifiers: Sequence[Modifier] = (),
    advantages: Sequence[str] = (),
    disadvantages: Sequence[str] = (),
    *,
    secret: bool = False,
) -> Check:
    """Roll a d20, spending any edge from the GM. Any advantage and any disadvantage cancel."""
    if fighter.gm_edge or fighter.gm_modifier:
        if fighter.gm_edge == "advantage":
            advantages = (*advantages, "GM")
        elif fighter.gm_edge == "disadvantage":
            disadvantages = (*disadvantages, "GM")
        if fighter.gm_modifier:
            modifiers = (*modifiers, Modifier("GM", fighter.gm_modifier))
        fighter.gm_edge, fighter.gm_modifier = None, 0
    faces = table.roll(
        fighter.seat, purpose, 1 if bool(advantages) == bool(disadvantages) else 2, 20, secret=secret
    )
    natural = total = max(faces) if advantages else min(faces)
    for modifier in modifiers:
        if modifier.stacks:
            total += modifier.value
    return Check(fighter.seat, faces, natural, modifiers, total, advantages, disadvantages)


def hits(attack: Check, armor_class: int) -> bool:
    """Meeting AC hits. A natural 20 always does, and a natural 1 never."""
    return attack.natural == 20 or (attack.natural != 1 and attack.total >= armor_class)


def throw_dice(table: Table, seat: Seat, purpose: str, dice: Dice) -> tuple[int, ...]:
    """Every face of an expression, negative where its die is subtracted."""
    faces: tuple[int, ...] = ()
    for number, sides in dice.pools:
        thrown = table.roll(seat, purpose, abs(number), sides)
        faces += thrown if number > 0 else tuple(-face for face in thrown)
    return faces


def roll_damage(
    table: Table,
    fighter: AnyFighter,
    dice: Dice,
    advantages: Sequence[str] = (),
    disadvantages: Sequence[str] = (),
    *,
    maximised: bool = False,
) -> DamageRoll:
    """Roll damage, which is at least 1 before any multiplier. An edge throws the whole pool twice."""
    if maximised:
        return DamageRoll(fighter.seat, dice, (), max(1, dice.highest + dice.modifier), (), ())
    throws = [throw_dice(table, fighter.seat, "damage", dice)]
    if bool(advantages) != bool(disadvantages):
        throws.append(throw_dice(table, fighter.seat, "damage", dice))
        throws.sort(key=sum, reverse=bool(advantages))
    total = max(1, sum(throws[0]) + dice.modifier)
    return DamageRoll(fighter.seat, dice, tuple(throws), total, advantages, disadvantages)
