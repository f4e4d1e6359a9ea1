"""The topics of the rules reference."""

from collections.abc import Iterator

from engine.protocol import Topic
from engine.rulesets.ftd import slots
from engine.rulesets.ftd.actions import COSTS
from engine.rulesets.ftd.glossary import ACTIONS, SECTIONS, maneuver_name
from engine.rulesets.ftd.numbers import SHIELD_AC
from engine.rulesets.ftd.options import FORMATS
from engine.rulesets.ftd.weapons import TABLE, UNARMED, Grip, Weapon
from engine.rulesets.ftd.words import DAMAGE_TYPES, titled
from engine.typed import listed

_KINDS = {
    "maneuvers": "maneuver",
    "conditions": "condition",
    "features": "feature",
    "terrain": "terrain",
    "rules": "rule",
}


def topics() -> Iterator[Topic]:
    for action, about in ACTIONS.items():
        if ":" not in action:
            fixed_cost = action in COSTS and action != "other"
            cost = f"{slots.NAMES[COSTS[action]].title()} action. " if fixed_cost else ""
            yield Topic(
                titled(action), "action", f"{cost}{about} {SECTIONS['notes'].get(action, '')}".strip()
            )
    for section, kind in _KINDS.items():
        yield from (Topic(titled(name), kind, text) for name, text in SECTIONS[section].items())
    for name, about in FORMATS.items():
        yield Topic(titled(name), "format", f"{about}. {SECTIONS['formats'][name]}")
    yield from (Topic(weapon.name, "weapon", _weapon(weapon)) for weapon in TABLE.values())
    yield Topic(UNARMED.name, "weapon", _grip(UNARMED.grip))


def _weapon(weapon: Weapon) -> str:
    held = f" Held in either hand, it adds {SHIELD_AC} AC." if weapon.id == "shield" else ""
    grips = (f"{titled(grip.id)}: {_grip(grip)}" for grip in weapon.grips)
    return "\n".join([f"{weapon.kind.title()}, durability {weapon.durability}.{held}", *grips])


def _grip(grip: Grip) -> str:
    types = listed((DAMAGE_TYPES[letter] for letter in grip.types), "or")
    maneuvers = listed(map(maneuver_name, grip.maneuvers), "or") or "No maneuver"
    hands = "one hand" if grip.hands == 1 else "two hands"
    return f"{grip.length}, {hands}, {grip.damage} {types}. {maneuvers}."
