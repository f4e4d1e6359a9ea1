"""Suikoden: both duelists pick in secret, and the pairing decides the round."""

from collections.abc import Iterable, Mapping, Sequence

from engine.protocol import Prompt, Ruleset, Stock, Topic
from engine.rulesets.suikoden import pairings, text
from engine.rulesets.suikoden.events import Revealed
from engine.rulesets.suikoden.model import SuikodenDuel, SuikodenFighter, SuikodenOptions, SuikodenSheet
from engine.sealed import seal
from engine.state import Seat
from engine.stock import load_stock
from engine.table import Event, Table
from engine.voice import Line, Voice

STOCK = load_stock(__name__)


class Suikoden(Ruleset[SuikodenDuel, SuikodenFighter]):
    id = "suikoden"
    name = "Suikoden"
    about = "Attack, Defend or Desperate Attack, picked in secret each round"
    credit = "After the fan-made 5e supplement Duels & War, itself after Konami's Suikoden games"
    duel_model = SuikodenDuel
    fighter_model = SuikodenFighter
    sheet_model = SuikodenSheet
    options_model = SuikodenOptions

    def needs(self, options: SuikodenOptions) -> tuple[str, ...]:
        return ("hp", "ac", "attack", "damage")

    def stock(self, options: SuikodenOptions) -> Mapping[str, Stock]:
        return STOCK

    def prompts(self, duel: SuikodenDuel) -> Sequence[Prompt]:
        return [
            Prompt(seat, "Pick your action.", tuple(text.PICKS.values()), "secret") for seat in duel.fighters
        ]

    def choose(self, duel: SuikodenDuel, seat: Seat, option: str, text: str, table: Table) -> None:
        if picks := seal(duel, seat, option, duel.fighters):
            table.emit(Revealed(picks))
            one, other = duel.duelists()
            pairings.resolve(one, picks[one.seat], other, picks[other.seat], table)
            if one.standing and other.standing:
                duel.round += 1

    def tell(self, event: Event, voice: Voice) -> Iterable[Line]:
        return text.tell(event, voice)

    def describe(self, duel: SuikodenDuel, fighter: SuikodenFighter, voice: Voice) -> Iterable[str]:
        if voice.sees(fighter.seat):
            yield f"AC {fighter.sheet.ac} · {fighter.sheet.attack:+} · {fighter.sheet.damage}"

    def topics(self) -> Iterable[Topic]:
        return [Topic(pick.label, "action", pick.about) for pick in text.PICKS.values()]

    def observe(self, duel: SuikodenDuel, seat: Seat) -> None:
        return None

    def best(self, seen: None, prompt: Prompt) -> Mapping[str, float]:
        return dict.fromkeys(text.PICKS, 1)


RULESET = Suikoden()
