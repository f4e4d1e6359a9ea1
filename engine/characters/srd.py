"""A 5e SRD monster in the layout of the 5e-bits database."""

from engine.characters.reading import ABILITIES, Node, Reading

_ABILITY_KEYS = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")


def read_srd(monster: Node) -> Reading:
    armors = monster["armor_class"].each()
    proficiencies = {
        each["proficiency"]["index"].text(): each["value"] for each in monster["proficiencies"].each()
    }
    reading = Reading(
        {
            "name": monster["name"].text(),
            "hp": monster["hit_points"].number(),
            "ac": (armors[0]["value"] if armors else monster["armor_class"]).number(),
            **{short: monster[key].number() for short, key in zip(ABILITIES, _ABILITY_KEYS, strict=True)},
            "skills": {
                name.removeprefix("skill-"): value.number()
                for name, value in proficiencies.items()
                if name.startswith("skill-")
            },
        },
        left_out=["challenge rating, traits and saving throws"],
    )
    for action in monster["actions"].each():
        if action["attack_bonus"]:
            terms = [_first_choice(damage)["damage_dice"].text() for damage in action["damage"].each()]
            reading.add_weapon(
                action["name"].text(), action["attack_bonus"].number(), list(filter(None, terms))
            )
        else:
            reading.left_out.append(action["name"].text()[:40])
    return reading


def _first_choice(damage: Node) -> Node:
    return next(iter(damage["from"]["options"].each()), damage)
