"""What every importer shares: a result, and a careful way into someone else's JSON."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from engine.characters.character import MAX_WEAPONS, Weapon
from engine.dice import parse_dice
from engine.errors import Refused
from engine.fields import read
from engine.sheets import MAX_NAME
from engine.typed import one_line, whole_number

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
RECALL_SKILLS = ("arcana", "crafting", "medicine", "nature", "occultism", "religion", "society")


@dataclass(frozen=True)
class Node:
    """A place in a JSON file that knows its own path, so that a refusal can name it."""

    value: Any
    path: str = ""

    def __getitem__(self, key: str) -> "Node":
        found = next((node.value for name, node in self.items() if name.casefold() == key.casefold()), None)
        return Node(found, f"{self.path}.{key}".lstrip("."))

    def __bool__(self) -> bool:
        return self.value not in (None, "", [], {})

    def items(self) -> list[tuple[str, "Node"]]:
        # Some exports have stray spaces inside their keys.
        pairs = self.value.items() if isinstance(self.value, dict) else ()
        return [("".join(key.split()), Node(value, f"{self.path}.{key}")) for key, value in pairs]

    def each(self) -> list["Node"]:
        values = self.value if isinstance(self.value, list) else ()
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
    _names: Counter[str] = field(default_factory=Counter)

    def add_weapon(self, name: str, attack: int | None, damage_terms: list[str]) -> None:
        name = name[: MAX_NAME - 5] or "Weapon"
        self._names[name] += 1
        if self._names[name] > 1:
            name += f" ({self._names[name]})"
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
