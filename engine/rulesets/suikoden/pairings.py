"""The six pairings of Attack, Defend and Desperate Attack."""

from engine.checks import Modifier, hits, roll_check, roll_damage
from engine.rulesets.suikoden.events import AttackRolled, Contested, StoodOff, Struck
from engine.rulesets.suikoden.model import SuikodenFighter
from engine.sheets import ability_modifier
from engine.table import Table

CONTEST_WINS = 3


def resolve(one: SuikodenFighter, pick: str, other: SuikodenFighter, other_pick: str, table: Table) -> None:
    match pick, other_pick:
        case "attack", "defend":
            attack_guard(one, other, table)
        case "defend", "desperate":
            counter(one, other, table)
        case "desperate", "attack":
            overpower(one, other, table)
        case "attack", "attack":
            blow(one, other, table)
            blow(other, one, table)
        case "defend", "defend":
            table.emit(StoodOff())
        case "desperate", "desperate":
            strength_contest(one, other, table)
        case _:
            resolve(other, other_pick, one, pick, table)


def attack_guard(attacker: SuikodenFighter, defender: SuikodenFighter, table: Table) -> None:
    """The only roll to hit. A natural 20 rolls the damage dice twice."""
    attack = roll_check(table, attacker, "attack", [Modifier("attack", attacker.sheet.attack)])
    hit = hits(attack, defender.sheet.ac)
    table.emit(AttackRolled(attack, defender.seat, defender.sheet.ac, hit))
    if hit:
        dice = attacker.sheet.damage
        roll = roll_damage(table, attacker, dice.with_dice_doubled() if attack.natural == 20 else dice)
        _land(attacker, defender, Struck("blow", defender.seat, roll, roll.total), table)


def blow(attacker: SuikodenFighter, foe: SuikodenFighter, table: Table) -> None:
    roll = roll_damage(table, attacker, attacker.sheet.damage)
    _land(attacker, foe, Struck("blow", foe.seat, roll, roll.total), table)


def counter(defender: SuikodenFighter, foe: SuikodenFighter, table: Table) -> None:
    roll = roll_damage(table, defender, defender.sheet.damage)
    _land(defender, foe, Struck("counter", foe.seat, roll, roll.total), table)


def overpower(attacker: SuikodenFighter, foe: SuikodenFighter, table: Table) -> None:
    roll = roll_damage(table, attacker, attacker.sheet.damage)
    _land(attacker, foe, Struck("overpower", foe.seat, roll, 2 * roll.total), table)


def strength_contest(one: SuikodenFighter, other: SuikodenFighter, table: Table) -> None:
    """Opposed Strength to three wins, with ties for nobody. The winner adds a d12."""
    rolls = []
    wins = {one.seat: 0, other.seat: 0}
    while max(wins.values()) < CONTEST_WINS:
        first, second = (
            roll_check(
                table, each, "Strength contest", [Modifier("STR", ability_modifier(each.sheet.strength))]
            )
            for each in (one, other)
        )
        rolls.append((first, second))
        if first.total != second.total:
            wins[one.seat if first.total > second.total else other.seat] += 1
    winner, loser = (one, other) if wins[one.seat] == CONTEST_WINS else (other, one)
    table.emit(Contested(rolls, winner.seat))
    roll = roll_damage(table, winner, winner.sheet.damage)
    extra = table.die(winner.seat, "damage", 12)
    _land(winner, loser, Struck("contest", loser.seat, roll, roll.total + extra, extra), table)


def _land(attacker: SuikodenFighter, foe: SuikodenFighter, struck: Struck, table: Table) -> None:
    table.wound(foe, struck.damage, by=attacker)
    table.emit(struck)
