"""Pathbuilder 2e's JSON export, which holds the parts of each number and leaves the sums to us."""

import re

from engine.characters.reading import ABILITIES, Node, Reading, with_recall
from engine.sheets import ability_modifier
from engine.typed import slug

SAVES = {"fortitude": "con", "reflex": "dex", "will": "wis"}
SKILLS = {
    "str": ("athletics",),
    "dex": ("acrobatics", "stealth", "thievery"),
    "int": ("arcana", "crafting", "occultism", "society"),
    "wis": ("perception", "medicine", "nature", "religion", "survival"),
    "cha": ("deception", "diplomacy", "intimidation", "performance"),
}
STRIKING_DICE = {"": 1, "striking": 2, "greaterstriking": 3, "majorstriking": 4, "mythicstriking": 5}


def read_pathbuilder(build: Node) -> Reading:
    level = build["level"].number()
    scores = {ability: build["abilities"][ability].number() for ability in ABILITIES}

    def total(name: str, ability: str, rank: int | None = None) -> int:
        rank = build["proficiencies"][name].number(0) if rank is None else rank
        bonuses = sum(bonus.number(0) for _, bonus in build["mods"][name].items())
        return ability_modifier(scores[ability]) + (rank + level if rank > 0 else 0) + bonuses

    skills = {name: total(name, ability) for ability, names in SKILLS.items() for name in names}
    for lore in build["lores"].each():
        if len(pair := lore.each()) == 2:
            skills[slug(f"{pair[0].text()[:30]} lore")] = total(
                f"{pair[0].text()}lore", "int", pair[1].number(0)
            )
    parts = build["attributes"]
    per_level = (
        parts["classhp"].number() + parts["bonushpPerLevel"].number(0) + ability_modifier(scores["con"])
    )
    reading = Reading(
        {
            "name": build["name"].text(),
            "level": level,
            "hp": parts["ancestryhp"].number() + parts["bonushp"].number(0) + level * per_level,
            "ac": build["acTotal"]["acTotal"].number(),
            **scores,
            "skills": with_recall(skills),
            "saves": {name: total(name, ability) for name, ability in SAVES.items()},
        },
        left_out=["feats, spells and gear"],
    )
    if shield := build["acTotal"]["shieldBonus"].number(0):
        reading.left_out.append(f"the shield's {shield:+} to AC")
    for weapon in build["weapons"].each():
        _add_weapon(reading, weapon)
    return reading


def _add_weapon(reading: Reading, weapon: Node) -> None:
    name = weapon["name"].text()
    attack = weapon["attack"].number() if weapon["attack"] else None
    rune = slug(weapon["str"].text()).replace("-", "")
    if rune not in STRIKING_DICE:
        reading.left_out.append(f"an unknown striking rune on {name}")
    terms = []
    # An old export has the die but not the bonus, and half a damage roll would be a wrong one.
    if weapon["die"] and weapon["damageBonus"]:
        die = weapon["die"].text().removeprefix("1")
        terms = [f"{STRIKING_DICE.get(rune, 1)}{die}{weapon['damageBonus'].number():+}"]
        for extra in weapon["extraDamage"].each():
            amount = re.match(r"[+-]?\d+(?:[dD]\d+)?(?:\s*[+-]\s*\d+)?", extra.text())
            if amount and "persistent" not in extra.text().lower():
                terms.append(amount[0])
            else:
                reading.left_out.append(f"{extra.text()[:40]} on {name}")
    reading.add_weapon(name, attack, terms)
