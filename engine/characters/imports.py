"""Recognises a character file and reads it."""

import json
from typing import Any, NamedTuple

from engine.characters.character import FORMAT, Character, Numbers, Weapon
from engine.characters.foundry import read_foundry
from engine.characters.pathbuilder import read_pathbuilder
from engine.characters.reading import Node, Reading
from engine.characters.srd import read_srd
from engine.errors import Refused
from engine.fields import read, tidy, validated
from engine.rulesets import ruleset_named
from engine.typed import listed, plain, quoted, yes_or_no

_KINDS = "a Duelkeeper export, a Pathbuilder 2e export, a Foundry pf2e NPC or a 5e SRD monster"


class Imported(NamedTuple):
    character: Character
    source: str
    left_out: list[str]


def import_character(content: bytes, name: str | None = None) -> Imported:
    """`name` chooses from a file that lists several."""
    try:
        root = _chosen(Node(json.loads(content)), name)
    except json.JSONDecodeError as error:
        fault = f"{error.msg} at line {error.lineno}, column {error.colno}"
        raise Refused(f"The file is not JSON ({fault}). It must be {_KINDS}.") from None
    except Refused:
        raise
    except (ValueError, RecursionError):
        raise Refused(f"The file is not JSON in UTF-8. It must be {_KINDS}.") from None
    if root["duelkeeper"]:
        return Imported(_read_export(root), "Duelkeeper", [])
    if root["build"]:
        return _finished(read_pathbuilder(root["build"]), "Pathbuilder 2e", name)
    if root["system"]:
        return _finished(read_foundry(root), "Foundry", name, npc=True)
    if root["hit_points"]:
        return _finished(read_srd(root), "the 5e SRD", name, npc=True)
    raise Refused(f"The file holds no character that the bot knows how to read. It must be {_KINDS}.")


def _chosen(root: Node, name: str | None) -> Node:
    several = root.each(most=None)
    if len(several) < 2:
        return several[0] if several else root
    for entry in several:
        if name and plain(entry["name"].text()) == plain(name):
            return entry
    examples = listed((quoted(entry["name"].text()) for entry in several[:3]), "or")
    problem = f"none is called {quoted(name)}" if name else "only one can be imported at a time"
    raise Refused(f"The file lists {len(several)} creatures, and {problem}. Give a name, such as {examples}.")


def _finished(reading: Reading, source: str, name: str | None, *, npc: bool = False) -> Imported:
    reading.numbers["name"] = reading.numbers["name"] or name
    if not reading.numbers["name"]:
        raise Refused("The character in the file has no name. Give one when you import it.")
    values = tidy(Numbers, reading.numbers) | {"weapons": reading.weapons, "npc": npc}
    if reading.weapons:
        values |= reading.weapons[0].model_dump(exclude={"name"})
    else:
        reading.left_out.append("an attack, since the file has none")
    return Imported(validated(Character, values), source, reading.left_out)


def _read_export(root: Node) -> Character:
    if root["duelkeeper"].number() > FORMAT:
        raise Refused("The file was exported by a newer Duelkeeper. Ask the bot's host to upgrade.")
    own = ("duelkeeper", "npc", "weapons", "rulesets", "left_out")
    values = tidy(Numbers, {key: node.value for key, node in root.items() if key.lower() not in own and node})
    if root["weapons"]:
        values["weapons"] = [read(Weapon, _plain_table(weapon)) for weapon in root["weapons"].each()]
    if root["npc"]:
        values["npc"] = yes_or_no(root["npc"].text())
    character = validated(Character, values)
    for ruleset_id, fields in root["rulesets"].items():
        character = character.changed(_plain_table(fields), ruleset_named(ruleset_id))
    return character


def _plain_table(node: Node) -> dict[str, Any]:
    return {key: child.value for key, child in node.items() if child}
