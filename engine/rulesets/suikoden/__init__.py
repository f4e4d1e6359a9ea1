"""Suikoden: both sides pick in secret, and the pairing decides the round."""

from collections.abc import Iterable, Mapping, Sequence

from engine.errors import Refused
from engine.protocol import Meter, Prompt, Ruleset, Stock, Topic
from engine.rulesets.suikoden import endings, policy, prompts, rounds, text, topics
from engine.rulesets.suikoden.model import SuikodenDuel, SuikodenFighter, SuikodenOptions, SuikodenSheet
from engine.rulesets.suikoden.picks import FOILED, HINT
from engine.state import GM, Seat
from engine.stock import load_stock
from engine.table import Event, Table
from engine.voice import Line, Voice

STOCK = {"duel": load_stock(__name__), "war": load_stock(__name__, "armies.toml")}


class Suikoden(Ruleset[SuikodenDuel, SuikodenFighter]):
    id = "suikoden"
    name = "Suikoden"
    about = "Attack, Defend or Desperate Attack, picked in secret each round"
    credit = "After the fan-made 5e supplement Duels & War, itself after Konami's Suikoden games"
    duel_model = SuikodenDuel
    fighter_model = SuikodenFighter
    sheet_model = SuikodenSheet
    options_model = SuikodenOptions
    formats = {
        "duel": "One against one: Attack, Defend or Desperate Attack",
        "war": "Two armies pick units in secret, and clash for points",
    }

    def needs(self, options: SuikodenOptions) -> tuple[str, ...]:
        return () if options.at_war else ("hp", "ac", "attack", "damage")

    def stock(self, options: SuikodenOptions) -> Mapping[str, Stock]:
        return STOCK[options.format]

    def terms(self, options: SuikodenOptions) -> list[str]:
        return list(text.terms(options))

    def unused_options(self, options: SuikodenOptions) -> tuple[str, ...]:
        return ("until",) if options.at_war else ("goal",)

    def vet(self, duel: SuikodenDuel) -> None:
        super().vet(duel)
        for fighter in duel.duelists():
            if not duel.options.at_war and endings.is_beaten(duel, fighter):
                raise Refused(f"{fighter.name} is already at half HP or less, so cannot fight to half HP.")

    def start(self, duel: SuikodenDuel, table: Table) -> None:
        rounds.open_round(duel)

    def prompts(self, duel: SuikodenDuel) -> Sequence[Prompt]:
        return prompts.prompts(duel)

    def choose(self, duel: SuikodenDuel, seat: Seat, option: str, text: str, table: Table) -> None:
        if seat == GM:
            rounds.rule(duel, table, foiled=option == FOILED)
        elif duel.to_declare:
            rounds.declare_bonus(duel, seat, text, table)
        elif option.startswith(HINT):
            rounds.hint(duel, seat, option.removeprefix(HINT), table)
        else:
            rounds.pick(duel, seat, option, text, table)

    def settle(self, duel: SuikodenDuel, table: Table) -> None:
        endings.judge(duel)
        if not duel.outcome and not duel.refereed and duel.awaits_ruling:
            rounds.rule(duel, table)

    def timer(self, duel: SuikodenDuel) -> int | None:
        return None if duel.awaits_ruling else duel.options.timer

    def time_up(self, duel: SuikodenDuel, table: Table) -> None:
        rounds.time_up(duel, table)

    def tell(self, event: Event, voice: Voice) -> Iterable[Line]:
        return [text.tell(event, voice)]

    def describe(self, duel: SuikodenDuel, fighter: SuikodenFighter, voice: Voice) -> Iterable[str]:
        return text.describe(duel, fighter, voice)

    def situation(self, duel: SuikodenDuel, voice: Voice) -> Iterable[str]:
        return text.situation(duel.options)

    def meters(self, duel: SuikodenDuel) -> tuple[Meter, ...]:
        return ("points",) if duel.options.at_war else ("hp",)

    def topics(self) -> Iterable[Topic]:
        return topics.topics()

    def observe(self, duel: SuikodenDuel, seat: Seat) -> policy.Position | None:
        return policy.observe(duel, seat)

    def best(self, seen: policy.Position | None, prompt: Prompt) -> str | Mapping[str, float]:
        return policy.best(seen, prompt)


RULESET = Suikoden()
