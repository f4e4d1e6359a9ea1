"""Events that can happen under any ruleset, and their text."""

from dataclasses import dataclass
from typing import Literal

from engine.state import Seat
from engine.table import Event
from engine.voice import Line, Voice

Ruling = Literal["allow", "refuse", "unrefereed"]
_RULINGS = {
    "allow": "The GM allows {name}'s attempt, which takes the turn.",
    "refuse": "The GM refuses the attempt, so {name} chooses again.",
    "unrefereed": "That takes {name}'s turn, and has no effect unless a GM applies one.",
}


class CommonEvent(Event):
    """The engine tells these itself, so any ruleset may emit them."""

    __slots__ = ()


@dataclass(slots=True)
class Said(CommonEvent):
    seat: Seat
    words: str


@dataclass(slots=True)
class Declared(CommonEvent):
    """An action that the rules leave to the GM: a spell, a dirty trick."""

    seat: Seat
    action: str


@dataclass(slots=True)
class RuledOn(CommonEvent):
    """What became of a declared action."""

    seat: Seat
    ruling: Ruling


@dataclass(slots=True)
class Yielded(CommonEvent):
    seat: Seat


@dataclass(slots=True)
class Joined(CommonEvent):
    seat: Seat
    role: str
    backing: Seat


@dataclass(slots=True)
class Ruled(CommonEvent):
    """An override. `{name}` and `{value}` in the wording stand for the fighter and the new value."""

    wording: str
    seat: Seat | None = None
    value: str = ""
    value_is_stat: bool = False


@dataclass(slots=True)
class Resumed(CommonEvent):
    pass


@dataclass(slots=True)
class TimeRanOut(CommonEvent):
    """A clock has paused the duel."""


def tell(event: CommonEvent, voice: Voice) -> Line:
    match event:
        case Said(seat, words):
            return Line(f"{voice.name(seat)}: “{words}”", tone="speech")
        case Declared(seat, action):
            return Line(f"{voice.name(seat)} tries something else: “{action}”")
        case RuledOn(seat, ruling):
            return Line(_RULINGS[ruling].format(name=voice.name(seat)), tone="quiet")
        case Yielded(seat):
            return Line(f"{voice.name(seat)} yields.", tone="strong")
        case Joined(seat, role, backing):
            return Line(f"{voice.name(seat)} joins on {voice.name(backing)}'s side: {role}.")
        case Ruled(wording, seat, value, value_is_stat):
            if seat and value_is_stat and not voice.sees(seat):
                value = "a hidden value"
            return Line("⚖️ The GM " + wording.format(name=voice.name(seat) if seat else "", value=value))
        case Resumed():
            return Line("The duel resumes.")
        case TimeRanOut():
            return Line("This is taking too long, so the duel is paused.")
    raise TypeError(f"no text for {type(event).__name__}")
