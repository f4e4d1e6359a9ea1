"""/privacy: what is stored, and erasing it."""

from contextlib import suppress
from functools import partial

from bot.service.actors import Actor, Press
from bot.service.cards.publish import publish
from bot.service.context import CardGone, TryLater, Unreachable
from bot.service.desk import Desk
from bot.service.duels import moves
from bot.service.duels.match import Match, Unreadable
from bot.service.duels.visits import Visit
from bot.service.messages import Button, Card, Reply, Section, Show, Update
from bot.storage import duels, erasure, members
from bot.storage.database import Tx
from bot.storage.duels import DuelRow
from engine.runner import Move
from engine.state import GM


async def notice(desk: Desk, actor: Actor) -> Reply:
    stored = (
        "Your Discord user id, and the id of your DM channel with the bot.",
        "Your saved characters, and for a day any form that you left unfinished.",
        "The duels that you take part in: fighters' names and numbers, moves, rolls, words and results.",
        "The bot cannot read your messages.",
    )
    kept = (
        "Until you delete it. Whoever hosts this bot can read its database.",
        f"A server's data is deleted {desk.settings.grace_days} days after the bot is removed from it.",
    )
    url = desk.settings.privacy_url
    return Show(
        Card(
            title="Privacy",
            sections=[Section("What is stored", stored), Section("For how long", kept)],
            controls=[[Button("Delete my data…", "erase:0", "danger")]],
            link=("The host's privacy page", url) if url else None,
        )
    )


async def erase_pressed(desk: Desk, actor: Actor, press: Press) -> Reply:
    if not press.number(0):
        warning = (
            "This deletes your characters, your results and the logs of your duels, in every server. "
            "Any duel that you are in ends with no result. Messages already posted stay. It cannot be undone."
        )
        return Update(Card(lead=warning, controls=[[Button("Delete everything", "erase:1", "danger")]]))
    ended: list[DuelRow] = []
    async with desk.database.transaction() as tx:
        for membership in await members.everywhere(tx, actor.id):
            row = await duels.get(tx, membership.duel_id)
            if row and (
                membership.part in ("duelist", "guest")
                or row.state is None
                or not await _step_out(desk, tx, row, actor.id)
            ):
                await duels.erase(tx, row.id)
                await members.close(tx, row.id)
                tx.after_commit.append(partial(desk.outbox.forget, row.id))
                ended += [row] if row.stage in duels.OPEN_STAGES else []
        await erasure.erase_user(tx, actor.id)
    await desk.database.scrub()
    for row in ended:
        # The duel is gone, and its outbox with it, so this one edit is made directly and only once.
        with suppress(CardGone, Unreachable, TryLater):
            gone = Card(lead=f"Duel {row.number} has ended: someone in it had their data deleted.")
            await desk.chat.edit(row.channel_id, row.message_id or 0, gone)
    return Update(Card(lead="Your data has been deleted."))


async def _step_out(desk: Desk, tx: Tx, row: DuelRow, user_id: int) -> bool:
    """A referee leaves the duel to its players. False if it cannot be read to take them out of it."""
    try:
        at = Visit(desk, tx, Match.read(row))
    except Unreadable:
        return False
    record = at.match.record
    record.requests = []
    record.opener = 0 if record.opener == user_id else record.opener
    if record.referee == user_id:
        record.referee = None
        if row.stage == "active" and not record.awaited_dice:
            moves.play(at.match, Move(GM, "referee", "off"), desk.world)
            await publish(at, "new card")
            return True
    await at.save()
    return True
