"""An NPC exported from Foundry VTT's pf2e system."""

from engine.characters.reading import ABILITIES, Node, Reading, with_recall, with_untrained
from engine.errors import Refused
from engine.typed import slug


def read_foundry(actor: Node) -> Reading:
    if actor["type"].text() == "character":
        raise Refused("Foundry stores no totals for a player character. Export it from Pathbuilder instead.")
    system = actor["system"]
    if actor["type"].text() != "npc" or not system["saves"]:
        raise Refused("From Foundry, only an NPC of the pf2e system can be imported.")
    items = actor["items"].each()
    skills = {slug(name): skill["base"].number() for name, skill in system["skills"].items()}
    for lore in (item for item in items if item["type"].text() == "lore"):
        skills[slug(lore["name"].text()[-40:])] = lore["system"]["mod"]["value"].number(0)
    scores = {ability: 10 + 2 * system["abilities"][ability]["mod"].number() for ability in ABILITIES}
    skills["perception"] = system["perception"]["mod"].number()
    reading = Reading(
        {
            "name": actor["name"].text(),
            "level": system["details"]["level"]["value"].number(),
            "hp": system["attributes"]["hp"]["max"].number(),
            "ac": system["attributes"]["ac"]["value"].number(),
            **scores,
            "skills": with_recall(with_untrained(skills, scores)),
            "saves": {
                name: system["saves"][name]["value"].number() for name in ("fortitude", "reflex", "will")
            },
        },
        left_out=["special actions, spells and gear"],
    )
    for strike in (item for item in items if item["type"].text() == "melee"):
        name, terms = strike["name"].text(), []
        for _, roll in strike["system"]["damageRolls"].items():
            if roll["category"].text() == "persistent":
                reading.left_out.append(f"the persistent damage of {name}")
            else:
                terms.append(roll["damage"].text())
        reading.add_weapon(name, strike["system"]["bonus"]["value"].number(), terms)
    return reading
