"""Who fights, under which options, and the duel that they make."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from engine.errors import Refused
from engine.fields import read, tidy, validated
from engine.protocol import AnyRuleset, Role
from engine.sheets import Options
from engine.state import DUELIST, SEATS, AnyDuel, AnyFighter, Seat, Side
from engine.typed import listed, one_of, quoted


class Entrant(BaseModel):
    sheet: dict[str, Any]
    side: Side
    role: str = DUELIST
    npc: bool = False
    hidden: bool = False


class Setup(BaseModel):
    """Sheets and options are as typed. `assemble` checks them."""

    ruleset: str
    options: dict[str, Any] = {}
    entrants: dict[Seat, Entrant] = {}
    refereed: bool = False


def role_named(ruleset: AnyRuleset, options: Options, typed: str) -> Role:
    roles = {role.id: role for role in ruleset.roles(options)}
    if not roles:
        raise Refused("This duel has no part for anyone but its duelists.")
    return roles[one_of(typed, roles)]


def missing_fields(ruleset: AnyRuleset, options: Options, role: str, sheet: Mapping[str, Any]) -> list[str]:
    needed = ruleset.needs(options) if role == DUELIST else role_named(ruleset, options, role).needs
    return [name for name in needed if sheet.get(name) is None]


def make_fighter(ruleset: AnyRuleset, options: Options, seat: Seat, entrant: Entrant) -> AnyFighter:
    if seat not in tuple(SEATS):
        raise Refused(f"{quoted(seat)} is not a seat. Use a letter from {SEATS[0]} to {SEATS[-1]}.")
    try:
        values = tidy(ruleset.sheet_model, entrant.sheet)
        if missing := missing_fields(ruleset, options, entrant.role, values):
            raise Refused(f"{listed(missing)} must be given.")
        sheet = validated(ruleset.sheet_model, values)
        if sheet.max_hp is not None and sheet.hp > sheet.max_hp:
            raise Refused("hp cannot be above the maximum.")
    except Refused as problem:
        raise Refused(f"{entrant.sheet.get('name') or f'Fighter {seat}'}: {problem}") from None
    fighter: AnyFighter = ruleset.fighter_model(
        seat=seat,
        side=entrant.side,
        role=entrant.role,
        npc=entrant.npc,
        hidden=entrant.hidden,
        sheet=sheet,
        hp=sheet.hp,
        max_hp=sheet.max_hp or sheet.hp,
    )
    return fighter


def assemble(ruleset: AnyRuleset, setup: Setup) -> AnyDuel:
    """The duel just before it starts, or a refusal that names what is wrong with it."""
    options = read(ruleset.options_model, setup.options)
    fighters = {
        seat: make_fighter(ruleset, options, seat, each) for seat, each in sorted(setup.entrants.items())
    }
    duelists = {seat: fighter for seat, fighter in fighters.items() if fighter.role == DUELIST}
    if len(duelists) > ruleset.most_duelists:
        raise Refused(f"{ruleset.name} takes at most {ruleset.most_duelists} duelists.")
    duel: AnyDuel = ruleset.duel_model(fighters=duelists, options=options, refereed=setup.refereed)
    ruleset.vet(duel)
    for seat, guest in fighters.items():
        if seat not in duelists:
            ruleset.admit(duel, guest)
            duel.fighters[seat] = guest
    return duel
