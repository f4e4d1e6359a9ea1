"""The rules in short, for buttons, cards and the reference."""

from collections.abc import Mapping

from engine.rulesets.ftd.words import titled
from engine.stock import load_data

SECTIONS: Mapping[str, Mapping[str, str]] = load_data(__package__, "glossary.toml")
ACTIONS = SECTIONS["actions"]
MANEUVERS = SECTIONS["maneuvers"]
CONDITIONS = SECTIONS["conditions"]
TERRAIN = SECTIONS["terrain"]


def maneuver_name(choice: str) -> str:
    """`sunder-armor+trip` as `Sunder Armour + Trip`."""
    return titled(choice.replace("armor", "armour").replace("+", " + "))
