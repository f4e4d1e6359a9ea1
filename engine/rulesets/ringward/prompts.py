"""Who may choose what."""

from collections.abc import Iterator

from engine.protocol import Option, Prompt
from engine.rulesets.ringward.etiquette import may_stand_in
from engine.rulesets.ringward.model import RingwardDuel, RingwardFighter
from engine.state import GM

ATTACK = Option("attack", "Attack", "Your foe adds to the momentum and rolls to defend.", style="primary")
NARRATE = Option(
    "narrate", "Narrate an attack", "The same attack, told in your own words.", asks="How do you attack?"
)
OTHER = Option(
    "other",
    "Something else",
    "A trick or a spell in place of your attack. A GM applies any effect.",
    asks="What do you try?",
)
STAND_IN = Option("stand-in", "Stand in", "Fight in your duelist's place. Only before the first exchange.")
RULINGS = (
    Option("allow", "Allow and play on", "The attempt takes the exchange.", style="primary"),
    Option("refuse", "Refuse", "The attacker chooses again."),
)


def prompts(duel: RingwardDuel) -> Iterator[Prompt]:
    if duel.awaiting_ruling:
        yield Prompt(GM, "Apply any effect of the attempt, then play on.", RULINGS)
    else:
        yield Prompt(duel.attacker.seat, "Your attack.", (ATTACK, NARRATE, OTHER))
    for fighter in duel.fighters.values():
        if may_stand_in(duel, fighter):
            yield Prompt(fighter.seat, "You may stand in until the first exchange.", (STAND_IN,), "aside")
    yield Prompt(
        GM, "Has a duelist failed to appear?", [_forfeit(each) for each in duel.duelists()], "private"
    )


def _forfeit(duelist: RingwardFighter) -> Option:
    label = f"{duelist.name[:50]} forfeits"
    return Option(f"forfeit:{duelist.seat}", label, "Ends the duel, and the other side wins.", style="danger")
