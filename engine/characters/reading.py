"""What every importer shares: a result, and a careful way into someone else's JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from engine.characters.character import MAX_WEAPONS, Weapon
from engine.dice import parse_dice
from engine.errors import Refused
from engine.fields import read
from engine.sheets import MAX_NAME, ability_modifier
from engine.typed import one_line, whole_number

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
MOST_LISTED = 500
"""More of anything than a real character has. It keeps a made-up file from taking long."""
SKILL_ABILITIES = {
    "str": ("athletics",),
    "dex": ("acrobatics", "stealth", "thievery"),
    "int": ("arcana", "crafting", "occultism", "society"),
    "wis": ("perception", "medicine", "nature", "religion", "survival"),
    "cha": ("deception", "diplomacy", "intimidation", "performance"),
}
RECALL_SKILLS = ("arcana", "crafting", "medicine", "nature", "occultism", "religion", "society")


@dataclass(frozen=True)
class Node:
    """A place in a JSON file that knows its own path, so that a refusal can name it."""

    value: Any
    path: str = ""

    def __getitem__(self, key: str) -> "Node":
        return self._children.get(key.casefold(), Node(None, f"{self.path}.{key}".lstrip(".")))

    @cached_property
    def _children(self) -> dict[str, "Node"]:
        return {name.casefold(): node for name, node in self.items()}

    def __bool__(self) -> bool:
        return self.value not in (None, "", [], {})

    def items(self) -> list[tuple[str, "Node"]]:
        # Some exports have stray spaces inside their keys.
        pairs = self.value.items() if isinstance(self.value, dict) else ()
        return [
            (one_line(key).replace(" ", ""), Node(value, f"{self.path}.{one_line(key)}".lstrip(".")))
            for key, value in pairs
        ]

    def each(self, most: int | None = MOST_LISTED) -> list["Node"]:
        values = self.value[:most] if isinstance(self.value, list) else ()
        return [Node(value, f"{self.path}[{index}]") for index, value in enumerate(values)]

    def text(self) -> str:
        return one_line(str(self.value)) if isinstance(self.value, str | int | float) else ""

    def number(self, default: int | None = None) -> int:
        if self:
            try:
                return whole_number(str(self.value))
            except Refused as problem:
                raise Refused(f"{self.path}: {problem}") from None
        if default is None:
            raise Refused(f"The file has no {self.path}. Export it again, or use /character create.")
        return default


@dataclass
class Reading:
    numbers: dict[str, Any]
    weapons: list[Weapon] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def add_weapon(self, name: str, attack: int | None, damage_terms: list[str]) -> None:
        name = given = name[: MAX_NAME - 5] or "Weapon"
        for number in range(2, len(self.weapons) + 2):
            if any(weapon.name == name for weapon in self.weapons):
                name = f"{given} ({number})"
        if len(self.weapons) == MAX_WEAPONS:
            self.left_out.append(f"{name}, past the limit of {MAX_WEAPONS} weapons")
            return
        terms = []
        for term in damage_terms:
            try:
                terms.append(str(parse_dice(term)))
            except Refused as problem:
                self.left_out.append(f"part of the damage of {name} ({str(problem).rstrip('.')})")
        self.weapons.append(read(Weapon, {"name": name, "attack": attack, "damage": "+".join(terms)}))
        if attack is None or not terms:
            self.left_out.append(
                f"the {'damage' if attack is not None else 'attack'} of {name}, which the file lacks"
            )


def with_recall(skills: dict[str, int]) -> dict[str, int]:
    """Adds `recall`: the best skill with which to Recall Knowledge."""
    known = [value for name, value in skills.items() if name in RECALL_SKILLS or name.endswith("lore")]
    return dict(sorted(skills.items())) | ({"recall": max(known)} if known else {})


def with_untrained(skills: dict[str, int], scores: Mapping[str, int]) -> dict[str, int]:
    """A stat block lists only trained skills. The ones that duels use fall back on the ability's modifier."""
    used = ("acrobatics", "athletics", "deception", "intimidation", "perception")
    untrained = {
        name: ability_modifier(scores[ability])
        for ability, names in SKILL_ABILITIES.items()
        for name in names
        if name in used
    }
    return dict(sorted((untrained | skills).items()))
