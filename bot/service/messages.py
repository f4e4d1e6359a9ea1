"""What the service wants shown, in terms that `bot.ui` turns into Discord's. All text is plain."""

from asyncio import Future
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import BaseModel

from engine.view import FighterView
from engine.voice import Line

# People's text never holds control characters, so it cannot forge one of these.
LINK_START, LINK_END = "\x01", "\x02"


def mention(user_id: int) -> str:
    return f"{LINK_START}@{user_id}{LINK_END}"


def role_mention(role_id: int) -> str:
    return f"{LINK_START}@&{role_id}{LINK_END}"


def action(verb: str, *arguments: object) -> str:
    """What a control does. It names things and carries no state, so it outlives a restart."""
    return ":".join(map(str, (verb, *arguments)))


class Button(NamedTuple):
    label: str
    action: str
    style: Literal["plain", "primary", "danger", "accept"] = "plain"
    disabled: bool = False


class Choice(NamedTuple):
    label: str
    value: str
    about: str = ""


class Menu(BaseModel):
    action: str
    placeholder: str
    choices: list[Choice]


class Section(NamedTuple):
    title: str
    rows: tuple[str, ...]
    defines: bool = False
    """Each row is `term: meaning`."""


class Series(NamedTuple):
    name: str
    values: tuple[float, ...]


class Chart(BaseModel):
    about: str
    top: float
    top_label: str
    series: list[Series]


Tone = Literal["info", "challenge", "turn", "secret", "paused", "over", "past"]


class Card(BaseModel):
    title: str = ""
    tone: Tone = "info"
    lead: str = ""
    """Above the embed. Mentions go only here: in an embed they notify nobody, and may show as bare ids."""
    pings: list[int] = []
    lines: list[Line] = []
    fighters: list[FighterView] = []
    sections: list[Section] = []
    footer: str = ""
    controls: list[list[Button] | Menu] = []
    link: tuple[str, str] | None = None
    """A button's label, and where it leads."""
    chart: Chart | None = None
    countdown: tuple[str, int] | None = None
    """What will happen, and how many seconds after delivery."""
    due_at: float | None = None
    """When the countdown ends, once it is running."""


class Field(NamedTuple):
    name: str
    label: str
    about: str = ""
    value: str = ""
    required: bool = True
    choices: tuple[str, ...] = ()
    longest: int = 1_000


@dataclass
class Form:
    title: str
    action: str
    fields: list[Field]


@dataclass
class Show:
    """A new message, for the asker alone unless it is public."""

    card: Card
    files: dict[str, bytes] = field(default_factory=dict)
    public: bool = False


@dataclass
class Update:
    """Redraws the message that was clicked."""

    card: Card
    receipt: Future[bool] | None = None
    """Tells the outbox whether this arrived, and so whether it must still deliver the card itself."""
    whisper: Card | None = None


Reply = Show | Update | Form


def note(text: str) -> Show:
    return Show(Card(lead=text))
