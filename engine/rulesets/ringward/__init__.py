"""Ringward: attacks alternate, and a rising counter makes each failed defence costlier."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from engine import other_actions
from engine.protocol import Prompt, Role, Ruleset, Stock, Topic
from engine.rulesets.ringward import etiquette, momentum, prompts, reference, text
from engine.rulesets.ringward.events import Narrated
from engine.rulesets.ringward.model import (
    SECOND,
    RingwardDuel,
    RingwardFighter,
    RingwardOptions,
    RingwardSheet,
)
from engine.state import Seat
from engine.stock import load_stock
from engine.table import Event, Table
from engine.voice import Line, Voice

STOCK = load_stock(__name__)


class Ringward(Ruleset[RingwardDuel, RingwardFighter]):
    id = "ringward"
    name = "Ringward"
    about = "A formal duel with no stats, where rising momentum punishes a slip"
    credit = "After the Combat Momentum system in the Ringward's Dueling Guide"
    duel_model = RingwardDuel
    fighter_model = RingwardFighter
    sheet_model = RingwardSheet
    options_model = RingwardOptions

    round_word = "Exchange"
    ignores = ("hp", "max_hp")

    def needs(self, options: RingwardOptions) -> tuple[str, ...]:
        return ()

    def stock(self, options: RingwardOptions) -> Mapping[str, Stock]:
        return STOCK

    def terms(self, options: RingwardOptions) -> list[str]:
        # The ending is always shown, and in a sentence, so it is left out of the usual list.
        others = super().terms(options.model_copy(update={"until": RingwardOptions().until}))
        return [text.ENDINGS[options.until], *others]

    def roles(self, options: RingwardOptions) -> Sequence[Role]:
        return [Role(SECOND, "Second", "Can stand in for their duelist before the first exchange", "side")]

    def admit(self, duel: RingwardDuel, guest: RingwardFighter) -> None:
        etiquette.admit_second(duel, guest)

    def start(self, duel: RingwardDuel, table: Table) -> None:
        momentum.roll_initiative(duel, table)

    def prompts(self, duel: RingwardDuel) -> Sequence[Prompt]:
        return list(prompts.prompts(duel))

    def choose(self, duel: RingwardDuel, seat: Seat, option: str, text: str, table: Table) -> None:
        match option.split(":"):
            case ["attack" | "narrate"]:
                if text:
                    table.emit(Narrated(seat, text))
                momentum.exchange(duel, table)
            case ["other"]:
                other_actions.declare(duel, text, table)
            case ["allow"]:
                other_actions.rule(duel, "allow", table)
            case ["refuse"]:
                other_actions.rule(duel, "refuse", table)
            case ["stand-in"]:
                etiquette.stand_in(duel, duel.fighters[seat], table)
            case ["forfeit", absentee]:
                etiquette.forfeit(duel, duel.fighters[absentee], table)

    def settle(self, duel: RingwardDuel, table: Table) -> None:
        momentum.end_if_down(duel, table)
        if not duel.outcome:
            super().settle(duel, table)
        other_actions.settle(duel, table)

    def tell(self, event: Event, voice: Voice) -> Iterable[Line]:
        return text.tell(event, voice)

    def describe(self, duel: RingwardDuel, fighter: RingwardFighter, voice: Voice) -> Iterable[str]:
        return text.describe(duel, fighter)

    def situation(self, duel: RingwardDuel, voice: Voice) -> Iterable[str]:
        return text.situation(duel)

    def report(self, duel: RingwardDuel) -> dict[str, Any]:
        return {"momentum": duel.momentum}

    def report_fighter(self, duel: RingwardDuel, fighter: RingwardFighter) -> dict[str, Any]:
        return {"role": fighter.role, "momentum": duel.counter_of(fighter).momentum}

    def topics(self) -> Iterable[Topic]:
        return reference.topics()

    def observe(self, duel: RingwardDuel, seat: Seat) -> None:
        return None

    def best(self, seen: None, prompt: Prompt) -> str:
        """There are no tactics: the first option is the plain attack."""
        return prompt.options[0].id


RULESET = Ringward()
