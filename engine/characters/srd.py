"""A 5e SRD monster in the layout of the 5e-bits database."""

from engine.characters.reading import ABILITIES, Node, Reading, with_untrained

_ABILITY_KEYS = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")


def read_srd(monster: Node) -> Reading:
    armors = monster["armor_class"].each()
    proficiencies = {
        each["proficiency"]["index"].text(): each["value"] for each in monster["proficiencies"].each()
    }
    scores = {short: monster[key].number() for short, key in zip(ABILITIES, _ABILITY_KEYS, strict=True)}
    skills = {
        name.removeprefix("skill-"): value.number()
        for name, value in proficiencies.items()
        if name.startswith("skill-")
    }
    reading = Reading(
        {
            "name": monster["name"].text(),
            "hp": monster["hit_points"].number(),
            "ac": (armors[0]["value"] if armors else monster["armor_class"]).number(),
            **scores,
            "skills": with_untrained(skills, scores),
        },
        left_out=["challenge rating, traits and saving throws"],
    )
    for action in monster["actions"].each():
        if action["attack_bonus"]:
            parts = action["damage"].each()
            terms = [_first_choice(part)["damage_dice"].text() for part in parts if not part["dc"]]
            if len(terms) < len(parts):
                reading.left_out.append(f"the damage of {action['name'].text()[:40]} that allows a save")
            reading.add_weapon(
                action["name"].text(), action["attack_bonus"].number(), list(filter(None, terms))
            )
        else:
            reading.left_out.append(action["name"].text()[:40])
    return reading


def _first_choice(damage: Node) -> Node:
    return next(iter(damage["from"]["options"].each()), damage)
