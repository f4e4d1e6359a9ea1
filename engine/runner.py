"""One input in, one transition out. Legality is checked here, so rules can trust what they are given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine import events
from engine.dice import DiceSource, OutOfDice, Throw
from engine.errors import Refused
from engine.events import CommonEvent, Joined, Ruled, Said, Yielded
from engine.overrides import OVERRIDES
from engine.protocol import AnyRuleset, Option, Prompt
from engine.setup import Entrant, Setup, assemble, make_fighter, role_named
from engine.state import DUELIST, GM, AnyDuel, Seat
from engine.table import Event, Table
from engine.typed import listed, one_line, plain, quoted
from engine.voice import Line, Voice

MAX_WORDS = 300
"""Characters in a line of dialogue or narration."""


class Move(NamedTuple):
    """An option from a prompt; or `yield`, `say` or `join`; or, from the GM, `act` or an override."""

    seat: Seat
    option: str
    text: str = ""
    entrant: Entrant | None = None

    def __str__(self) -> str:
        return f"{self.seat} {self.option} {self.text}".strip()

    @classmethod
    def parse(cls, written: str) -> "Move":
        seat, option, text, *_ = [*one_line(written).split(" ", 2), "", ""]
        return cls(plain(seat), plain(option), text)


@dataclass(slots=True)
class Transition:
    duel: AnyDuel
    table: Table
    answered: Prompt | None = None
    sealed: bool = False
    """The input was a secret pick, and it is still secret."""
    is_step: bool = True
    """Undo stops here. It passes over talk, pauses, standing orders and picks that are still sealed."""

    @property
    def revealed(self) -> bool:
        return self.answered is not None and self.answered.kind == "secret" and not self.sealed


class Interrupted(OutOfDice):
    """The dice ran out in mid-move. What had happened by then can be told, but must not be kept."""

    def __init__(self, throw: Throw, so_far: Transition) -> None:
        super().__init__(throw)
        self.so_far = so_far


def begin(ruleset: AnyRuleset, setup: Setup, dice: DiceSource) -> Transition:
    duel, table = assemble(ruleset, setup), Table(dice)
    ruleset.start(duel, table)
    return _settled(ruleset, Transition(duel, table, is_step=False))


def play(ruleset: AnyRuleset, before: AnyDuel, move: Move, dice: DiceSource) -> Transition:
    """Play a move on a copy of the duel. If it raises, nothing has happened."""
    if before.outcome:
        raise Refused("This duel is over.")
    result = Transition(copy_of(before), Table(dice))
    try:
        _dispatch(ruleset, move, result)
        return _settled(ruleset, result)
    except OutOfDice as shortage:
        raise Interrupted(shortage.throw, result) from None


def _dispatch(ruleset: AnyRuleset, move: Move, result: Transition) -> None:
    duel, table = result.duel, result.table
    if move.option == "join" and move.entrant:
        _join(ruleset, duel, move.seat, move.entrant, table)
    elif move.seat != GM and move.seat not in duel.fighters:
        raise Refused(f"Nobody has the seat {quoted(move.seat)}.")
    elif move.option == "say":
        table.emit(Said(move.seat, checked_words(move.text)))
        result.is_step = False
    elif move.option == "yield":
        _yield(duel, move.seat, table)
    elif move.seat == GM and move.option in OVERRIDES:
        OVERRIDES[move.option](ruleset, duel, one_line(move.text), table)
        result.is_step = move.option not in ("pause", "resume", "referee")
    elif move.seat == GM and move.option == "act":
        _act(ruleset, Move.parse(move.text), result)
    else:
        _answer(ruleset, move, result)


def _settled(ruleset: AnyRuleset, result: Transition) -> Transition:
    if not result.duel.outcome:
        ruleset.settle(result.duel, result.table)
    if result.duel.outcome:
        result.duel.sealed, result.duel.paused = {}, None
        ruleset.ended(result.duel, result.table)
    return result


def _answer(ruleset: AnyRuleset, move: Move, result: Transition) -> None:
    duel = result.duel
    if duel.paused:
        raise Refused("The duel is paused.")
    prompt, option = offered(ruleset.prompts(duel), move.seat, move.option)
    if option.blocked:
        raise Refused(f"{option.label} is not possible now: {option.blocked}")
    if move.text and not option.asks:
        raise Refused(f"{option.label} takes no further words.")
    ruleset.choose(duel, move.seat, option.id, checked_words(move.text) if option.asks else "", result.table)
    result.answered = prompt
    result.sealed = prompt.kind == "secret" and move.seat in duel.sealed
    result.is_step = not result.sealed and (prompt.kind != "private" or duel.outcome is not None)


def _act(ruleset: AnyRuleset, move: Move, result: Transition) -> None:
    if move.seat not in result.duel.fighters:
        raise Refused(f"Nobody has the seat {quoted(move.seat)}.")
    if move.seat in result.duel.sealed:
        raise Refused("That fighter has already picked, and a GM never replaces a sealed pick.")
    result.table.emit(Ruled("chooses for {name}.", move.seat))
    _answer(ruleset, move, result)


def _yield(duel: AnyDuel, seat: Seat, table: Table) -> None:
    if seat == GM or duel.fighters[seat].role != DUELIST or duel.fighters[seat].yielded:
        raise Refused("Only a duelist who is still in the fight can yield.")
    duel.fighters[seat].yielded = True
    table.emit(Yielded(seat))


def _join(ruleset: AnyRuleset, duel: AnyDuel, seat: Seat, entrant: Entrant, table: Table) -> None:
    role = role_named(ruleset, duel.options, entrant.role)
    if seat in duel.fighters:
        raise Refused("That seat is taken.")
    guest = make_fighter(ruleset, duel.options, seat, entrant)
    ruleset.admit(duel, guest)
    duel.fighters[seat] = guest
    table.emit(Joined(seat, role.label, duel.duelist_of(guest.side).seat))


def checked_words(text: str) -> str:
    words = one_line(text)
    if not 0 < len(words) <= MAX_WORDS:
        raise Refused(f"That takes a line of 1 to {MAX_WORDS} characters.")
    return words


def offered(prompts: Sequence[Prompt], seat: Seat, option_id: str) -> tuple[Prompt, Option]:
    own = [(prompt, option) for prompt in prompts if prompt.seat == seat for option in prompt.options]
    for prompt, option in own:
        if option.id == option_id:
            return prompt, option
    if choices := [option.id for prompt, option in own if not option.blocked and prompt.kind != "private"]:
        raise Refused(f"{quoted(option_id)} is not on offer. Choose {listed(choices, 'or')}.")
    raise Refused("That fighter has nothing to decide now.")


def copy_of(duel: AnyDuel) -> AnyDuel:
    return type(duel).model_validate_json(duel.model_dump_json())


def rewound(earlier: AnyDuel, now: AnyDuel) -> AnyDuel:
    """An earlier state to carry on from. Its picks are made afresh, since one of them may be known by now."""
    return earlier.model_copy(
        update={"sealed": {}, "refereed": now.refereed, "paused": "gm" if now.paused == "gm" else None}
    )


def prompts_of(ruleset: AnyRuleset, duel: AnyDuel) -> Sequence[Prompt]:
    return () if duel.outcome else ruleset.prompts(duel)


def awaited(prompts: Iterable[Prompt], duel: AnyDuel) -> list[Prompt]:
    """The prompts that the duel cannot go on without."""
    return [p for p in prompts if p.kind == "open" or (p.kind == "secret" and p.seat not in duel.sealed)]


def tell(ruleset: AnyRuleset, event: Event, voice: Voice) -> list[Line]:
    return [events.tell(event, voice)] if isinstance(event, CommonEvent) else list(ruleset.tell(event, voice))
