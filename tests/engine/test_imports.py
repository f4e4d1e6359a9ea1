import json
from pathlib import Path

import pytest

from engine.characters.imports import import_character
from engine.errors import Refused

FIXTURES = Path(__file__).parent / "characters"


def sample(name):
    return json.loads((FIXTURES / f"{name}.json").read_text())


def imported(data, name=None):
    character, _, left_out = import_character(json.dumps(data).encode(), name)
    return character.given(), " ".join(left_out)


def test_pathbuilder_sums():
    sheet, left_out = imported(sample("pathbuilder"))
    assert (sheet["name"], sheet["ac"], sheet["hp"]) == ("Ilse Thorn", 22, 6 + 2 + 5 * (10 + 1 + 2))
    assert sheet["saves"] == {"fortitude": 2 + 7, "reflex": 4 + 9, "will": 0 + 7}
    skills = {"perception": 9, "acrobatics": 4 + 9 + 1, "deception": -1, "fencing-lore": 1 + 9, "recall": 10}
    assert sheet["skills"].items() >= skills.items()
    assert (sheet["attack"], sheet["damage"]) == (14, "2d6+1d6+3")
    assert [(w["name"], w["damage"]) for w in sheet["weapons"][1:]] == [
        ("Rapier (2)", "1d6"),
        ("Old Pike", "5d8-1"),
    ]
    assert "shield's +1" in left_out


@pytest.mark.parametrize("weapons", [[], [{"name": "Sword", "die": "d8"}]])
def test_an_old_or_unarmed_pathbuilder_export_invents_no_attack(weapons):
    data = sample("pathbuilder")
    data["build"]["weapons"] = weapons
    del data["build"]["mods"]
    sheet, left_out = imported(data)
    assert not {"attack", "damage"} & set(sheet) and "attack" in left_out


def test_a_foundry_npc():
    sheet, left_out = imported(sample("foundry"))
    assert sheet.items() >= {"level": -1, "hp": 8, "ac": 15, "dex": 16, "int": 8, "damage": "1d6+1"}.items()
    assert sheet["skills"].items() >= {"deception": 5, "acrobatics": 3, "perception": 4, "recall": 3}.items()
    assert "persistent" in left_out


def test_an_srd_monster():
    sheet, left_out = imported(sample("srd"))
    assert sheet.items() >= {"hp": 33, "ac": 16, "cha": 3, "attack": 4, "damage": "1d8+3"}.items()
    assert sheet["weapons"][1] == {"name": "Net", "attack": 0, "damage": None}
    assert "Bellow" in left_out


def test_a_list_of_monsters_needs_a_name():
    monsters = [sample("srd"), sample("srd") | {"name": "Under-Keeper", "hit_points": 5}]
    assert imported(monsters, "under–keeper")[0]["hp"] == 5
    with pytest.raises(Refused, match="lists 2 creatures"):
        imported(monsters)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(encoding):
    assert import_character(json.dumps(sample("srd")).encode(encoding)).character.hp == 33


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b'{"name": "x"}', "no character"),
        (b'{"duelkeeper": 2}', "newer"),
        (json.dumps(sample("foundry") | {"type": "character"}).encode(), "Pathbuilder"),
        (json.dumps(sample("srd") | {"hit_points": "lots"}).encode(), "hit_points"),
        (json.dumps(sample("srd") | {"armor_class": []}).encode(), "armor_class"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_its_cause(content, cause):
    with pytest.raises(Refused, match=cause):
        import_character(content)


@pytest.mark.parametrize(
    ("extra", "damage"),
    [
        ("1d6+1d4 fire", "2d6+1d6+1d4+2"),
        ("1d6 − 1", "2d6+1d6+1"),
        ("1d4 Bleed", "2d6+2"),
        ("1d10 on crit", "2d6+2"),
    ],
)
def test_extra_damage_counts_only_if_it_comes_with_every_hit(extra, damage):
    data = sample("pathbuilder")
    data["build"]["weapons"][0]["extraDamage"] = [extra]
    sheet, left_out = imported(data)
    assert sheet["damage"] == damage and (extra in left_out) == (damage == "2d6+2")
