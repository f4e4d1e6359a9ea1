"""The rules reference, from the data that the rules play by."""

from collections.abc import Iterator

from engine.protocol import Topic
from engine.rulesets.pf2 import effects, gear
from engine.rulesets.pf2.formats import FORMATS
from engine.rulesets.pf2.gear import titled
from engine.rulesets.pf2.mechanisms import challenge
from engine.rulesets.pf2.mechanisms.registry import MECHANISMS
from engine.typed import listed

_BASICS = {
    "Degrees of success": "Meeting a DC succeeds. 10 over is a critical success and 10 under a critical "
    "failure. A natural 20 is one step better, and a natural 1 one step worse.",
    "Stacking": "Of each type, only the best bonus and the worst penalty count. Matchups, Feint, Defend, a "
    "loose grip, off-guard and gear are circumstance, and frightened is status. The multiple attack penalty "
    "has no type, so it always counts.",
    "Multiple attack penalty": "A second attack is at −5, and any later one at −10.",
    "Bloodied": "At half of full HP or less.",
}


def topics() -> Iterator[Topic]:
    yield from (Topic(name, "rule", text) for name, text in _BASICS.items())
    for key, preset in FORMATS.items():
        options = f"Options: {listed(preset.options)}." if preset.options else ""
        parts = (
            f"{preset.about} (format: {key}).",
            MECHANISMS[preset.mechanism].rules,
            preset.custom,
            options,
        )
        yield Topic(preset.name, "tradition" if preset.tradition else "format", " ".join(filter(None, parts)))
    for arms, actions in challenge.ACTIONS.items():
        for name, action in actions.items():
            yield Topic(titled(name), f"{arms} challenge action", action.about)
    for option in (effects.REGRIP, effects.STAND):
        costs = "In a skill challenge nobody rolls, and the foe's pick takes its plain effect."
        yield Topic(option.label, "action", f"{option.about} {costs} In combat it takes one action.")
    for name, effect in effects.CONDITIONS.items():
        yield Topic(titled(name), "condition", f"{titled(name)}: {effect}.")
    for name in gear.OFFHANDS:
        yield Topic(titled(name), "off-hand item", f"In a melee skill challenge: {gear.about_offhand(name)}.")
    for name in gear.LOADOUTS:
        yield Topic(titled(name), "loadout", f"For a gladiator: {gear.about_loadout(name)}.")
