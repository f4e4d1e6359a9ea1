"""Each ruleset, and each of Pathfinder's mechanisms, from the slash command to the closing card."""

import re

import pytest

from engine.proof import verify
from engine.rulesets import RULESET_IDS
from engine.script import failures, parse_script, run_script
from tests.support.club import labels, text

FORMATS = [
    *((ruleset, {}) for ruleset in RULESET_IDS),
    ("suikoden", {"format": "war"}),
    ("suikoden", {"options": "fate=yes, bonus_action=yes"}),
    *(
        ("pf2", {"format": name})
        for name in (
            *("unarmed-challenge", "roll-off", "three-rolls", "pistols", "flurry", "precision", "joust"),
            *("magical-contest", "to-the-pain", "melee-points", "spell-slingers", "knights", "gladiators"),
        )
    ),
]


@pytest.mark.parametrize(("ruleset", "options"), FORMATS, ids=str)
async def test_a_duel_runs_to_its_closing_card_and_its_log_replays(club, ruleset, options):
    await club.duel(ruleset, **options)
    seed_hash = re.search("[0-9a-f]{64}", text(club.card()))[0]
    closing = await club.play_out()

    assert closing.embeds[0].title in ("Ada wins", "Bo wins", "A draw")
    assert [labels(message) for message in club.messages() if labels(message)] == [["Rematch"]]
    files = await club.files(await club.slash(club.bo, "duel log"))
    assert seed_hash in verify(files["duel-1.txt"].decode())[-1]
    script = parse_script(files["duel-1.toml"].decode())
    assert failures(script, run_script(script)) == []
