"""Requests that may have to wait while a form fills in a character, and so can be stored."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from bot.service.actors import Member
from engine.characters.character import Character
from engine.state import Side


class _Intent(BaseModel):
    lent: list[tuple[int, Character]] = []


class _NewDuel(_Intent):
    ruleset: str
    format: str | None = None
    options: str = ""


class Corner(BaseModel):
    """One fighter that a GM puts into a duel. With no member, it is the GM's NPC."""

    member: Member | None = None
    fighter: str | None = None
    hp: int | None = None


class Challenge(_NewDuel):
    kind: Literal["challenge"] = "challenge"
    opponent: Member
    fighter: str | None = None
    words: str = ""


class Spar(_NewDuel):
    kind: Literal["spar"] = "spar"
    fighter: str | None = None
    against: str | None = None
    level: str = "best"


class Start(_NewDuel):
    kind: Literal["start"] = "start"
    corners: tuple[Corner, Corner]
    hidden: bool = True


class Accept(_Intent):
    kind: Literal["accept"] = "accept"
    duel_id: int
    fighter: str | None = None
    reply: int | None = None


class Enlist(_Intent):
    kind: Literal["enlist"] = "enlist"
    duel_id: int
    side: Side
    corner: Corner
    hidden: bool = True
    by_gm: bool = False


Intent = Annotated[Challenge | Spar | Start | Accept | Enlist, Field(discriminator="kind")]
