"""Kos: an old-school duel of stances, in the middle of a larger fight."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from engine import other_actions
from engine.errors import Refused
from engine.protocol import Prompt, Role, Ruleset, Stock, Topic
from engine.rulesets.kos import bystanders, challenge, policy, prompts, reference, text, turns
from engine.rulesets.kos.events import Cheered
from engine.rulesets.kos.model import BYSTANDER, KosDuel, KosFighter, KosOptions, KosSheet
from engine.state import DUELIST, Seat
from engine.stock import load_stock
from engine.table import Event, Table
from engine.voice import Line, Voice

STOCK = load_stock(__name__)


class Kos(Ruleset[KosDuel, KosFighter]):
    id = "kos"
    name = "Kos"
    about = "An old-school duel of Ferocious, Neutral and Cautious stances"
    credit = "After the old-school D&D blog post Duels in Kos, itself inspired by Zak S's duelling rules"
    duel_model = KosDuel
    fighter_model = KosFighter
    sheet_model = KosSheet
    options_model = KosOptions

    table_defaults = {"crowd": True}
    challenge_replies = (prompts.FLEE_CHALLENGE,)

    def needs(self, options: KosOptions) -> tuple[str, ...]:
        return ("hp", "ac", "attack", "damage")

    def wants(self, options: KosOptions) -> tuple[str, ...]:
        return ("arms",)

    def stock(self, options: KosOptions) -> Mapping[str, Stock]:
        return STOCK

    def roles(self, options: KosOptions) -> Sequence[Role]:
        about = "Once a round, can try to break the duel up or shoot into it"
        return [
            Role(BYSTANDER, "Bystander", about, "both", needs=("hp", "attack", "damage"), wants=("arms",))
        ]

    def vet(self, duel: KosDuel) -> None:
        super().vet(duel)
        if not duel.options.waive and (rule := challenge.objection(duel.challenger, duel.defender)):
            raise Refused(f"{rule} A GM can allow it with the option waive=yes.")

    def start(self, duel: KosDuel, table: Table) -> None:
        duel.engaged = not duel.options.apart

    def prompts(self, duel: KosDuel) -> Sequence[Prompt]:
        return list(prompts.prompts(duel))

    def choose(self, duel: KosDuel, seat: Seat, option: str, text: str, table: Table) -> None:
        for step in option.split("+"):
            match step:
                case "ferocious" | "neutral" | "cautious":
                    turns.take_stance(duel, duel.fighters[seat], step, table)
                case "attack":
                    turns.attack(duel, duel.actor, table)
                case "wait":
                    turns.wait(duel, duel.actor, table)
                case "flee":
                    turns.flee(duel, duel.fighters[seat], table)
                case "other":
                    other_actions.declare(duel, text, table)
                case "allow" | "refuse":
                    other_actions.rule(duel, step, table)
                case "break-up":
                    bystanders.break_up(duel, duel.fighters[seat], table)
                case "shoot":
                    bystanders.shoot(duel, duel.fighters[seat], table)

    def settle(self, duel: KosDuel, table: Table) -> None:
        super().settle(duel, table)
        other_actions.settle(duel, table)

    def ended(self, duel: KosDuel, table: Table) -> None:
        if duel.crowd and duel.outcome and duel.outcome.winners:
            table.emit(Cheered(duel.outcome.winners[0]))

    def tell(self, event: Event, voice: Voice) -> Iterable[Line]:
        return text.tell(event, voice)

    def describe(self, duel: KosDuel, fighter: KosFighter, voice: Voice) -> Iterable[str]:
        return text.describe(duel, fighter, voice)

    def situation(self, duel: KosDuel, voice: Voice) -> Iterable[str]:
        return text.situation(duel)

    def report(self, duel: KosDuel) -> dict[str, Any]:
        return {"engaged": duel.engaged, "crowd": duel.crowd}

    def report_fighter(self, duel: KosDuel, fighter: KosFighter) -> dict[str, Any]:
        return {"stance": fighter.stance if duel.begun and fighter.role == DUELIST else None}

    def topics(self) -> Iterable[Topic]:
        return reference.topics()

    def observe(self, duel: KosDuel, seat: Seat) -> policy.Seen:
        return policy.observe(duel, duel.fighters[seat])

    def best(self, seen: policy.Seen, prompt: Prompt) -> str:
        return policy.best(seen, prompt)


RULESET = Kos()
