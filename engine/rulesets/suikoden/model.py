"""Suikoden's sheet, options and state."""

from engine.dice import parse_dice
from engine.sheets import ArmorClass, AttackBonus, Damage, Options, Scores, Sheet
from engine.state import Duel, Fighter


class SuikodenSheet(Scores, Sheet):
    ac: ArmorClass = 10
    attack: AttackBonus = 0
    damage: Damage = parse_dice("1d4")


class SuikodenOptions(Options):
    pass


class SuikodenFighter(Fighter[SuikodenSheet]):
    pass


class SuikodenDuel(Duel[SuikodenFighter, SuikodenOptions]):
    pass
