"""Physical dice: the bot asks for the faces instead of rolling them."""

import re

from bot.service.actors import Actor, Press
from bot.service.cards.publish import publish_click
from bot.service.desk import Desk
from bot.service.duels import moves
from bot.service.duels.access import STALE, may_rule, require_running
from bot.service.duels.match import Match
from bot.service.duels.record import Entry, Told
from bot.service.duels.visits import Visit, visit
from bot.service.messages import Field, Form, Reply, action
from engine.dice import Throw
from engine.errors import Refused
from engine.state import Seat
from engine.typed import plain, quoted, whole_number
from engine.voice import Line


def set_own_dice(match: Match, seat: Seat, own: bool) -> None:
    match.record.players[seat].own_dice = own
    name = match.names()[seat]
    news = f"{name} now rolls physical dice." if own else f"The bot rolls for {name} again."
    match.write(Entry(told=[Told(Line(news))]))


async def enter(desk: Desk, actor: Actor, press: Press) -> Reply:
    async with visit(desk, press.number(0), actor) as at:
        throw = _awaited(at, press)
        _require_thrower(at, actor, throw)
        if press.fields is None:
            about = "The face that it shows" if throw.number == 1 else "Each face, with spaces between"
            field = Field("faces", f"Roll {throw.number}d{throw.sides}", about + ". Add nothing to it.")
            return Form(f"Roll for {throw.purpose}", action("dice", *press.arguments), [field])
        moves.resume_with_dice(at.match, desk.world, _faces(press.fields["faces"], throw))
        return await publish_click(at, actor, press)


async def leave_to_bot(desk: Desk, actor: Actor, press: Press) -> Reply:
    async with visit(desk, press.number(0), actor) as at:
        throw = _awaited(at, press)
        if not await may_rule(at, actor):
            _require_thrower(at, actor, throw)
        moves.resume_with_dice(at.match, desk.world, None)
        return await publish_click(at, actor, press)


def _awaited(at: Visit, press: Press) -> Throw:
    require_running(at.match)
    waiting = at.match.record.awaited_dice
    if waiting is None or waiting.number != press.number(1):
        raise Refused(STALE)
    return waiting.throw


def _require_thrower(at: Visit, actor: Actor, throw: Throw) -> None:
    if at.match.user_at(throw.seat) != actor.id:
        raise Refused(f"That roll is {at.match.names()[throw.seat]}'s, not yours.")


def _faces(typed: str, throw: Throw) -> tuple[int, ...]:
    faces = tuple(map(whole_number, filter(None, re.split(r"[ ,;+&/、]|and", plain(typed)))))
    if len(faces) != throw.number:
        wanted = "1 face" if throw.number == 1 else f"{throw.number} faces"
        raise Refused(f"{throw.number}d{throw.sides} shows {wanted}, and {quoted(typed)} has {len(faces)}.")
    if impossible := [face for face in faces if not 1 <= face <= throw.sides]:
        raise Refused(f"A d{throw.sides} shows 1 to {throw.sides}, not {impossible[0]}. Add no modifier.")
    return faces
