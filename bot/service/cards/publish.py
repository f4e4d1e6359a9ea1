"""After a change: works out the cards, DMs and deadline that it calls for, and saves."""

import asyncio
from typing import Literal

from bot.service.actors import Actor, Press
from bot.service.cards import live
from bot.service.cards.invitations import CHALLENGE_SECONDS, invitation_card
from bot.service.cards.recap import closing_card, whole_log
from bot.service.duels.match import MOST_CARD_LINES, Match
from bot.service.duels.record import CardState
from bot.service.duels.visits import Visit
from bot.service.messages import Card, Reply, Update, mention, note
from bot.service.workers.parcels import Delivery
from engine.state import GM
from engine.voice import Line

Prominence = Literal["in place", "new card", "reminder"]


async def publish(
    visit: Visit,
    prominence: Prominence = "in place",
    *,
    ruled_by: int | None = None,
    has_panel: int | None = None,
) -> None:
    """A new turn always gets a new card with a ping. `has_panel` is being shown theirs, and needs no DM."""
    await _plan(visit, prominence, ruled_by, has_panel)
    await visit.save()


async def publish_click(
    visit: Visit, actor: Actor, press: Press, *, is_gm: bool = False, picked: bool = False
) -> Reply:
    """Publish, and let the click's own answer redraw whatever was clicked."""
    match = visit.match
    if press.in_private:
        await publish(visit, has_panel=actor.id)
        in_dm = actor.guild_id is None
        picking = in_dm or picked or any(prompt.kind == "secret" for prompt in match.offers().values())
        return Update(live.panel(match, actor.id, is_gm=is_gm, picks_only=picking, in_dm=in_dm))
    match.record.lost = False
    edit = await _plan(visit, "in place", None, None)
    own = [
        line
        for seat in (*match.seats_of(actor.id), GM if is_gm else "")
        for line in match.new_whispers.get(seat, [])
    ]
    whisper = Card(title="Only you can see this", tone="secret", lines=own) if own else None
    clicked, current = press.message_id or 0, match.row.message_id or 0
    reply: Reply = note("Done. The duel goes on at its latest card.")
    if edit and clicked >= current:
        # An edit still on its way could land after this answer, so then the outbox must have the last word.
        ahead = [each for each in visit.desk.outbox.pending(match.row.id) if not each.receipt]
        if all(each.parcel.kind == "card" for each in ahead) and len(ahead) <= (clicked > current):
            edit.receipt = asyncio.get_running_loop().create_future()
        reply = Update(edit.parcel.card, edit.receipt, whisper)
    await visit.save()
    return reply


def close(match: Match, why: str) -> None:
    """Call off a duel that has not begun."""
    match.row.stage, match.row.wait_seconds, match.row.due_at = "closed", None, None
    match.record.card.opening = [Line(why)]


async def _plan(
    visit: Visit, prominence: Prominence, ruled_by: int | None, has_panel: int | None
) -> Delivery | None:
    """Queues what is to be sent. Returns the edit of the card that was current, if there was one."""
    match = visit.match
    old = match.record.card
    if match.row.stage == "closed":
        return match.send("retire", live.retired_card(match))
    turn = _turn(match)
    unsent = _unsent_secret_prompts(match)
    new_turn = (
        not old.heading
        or (turn.round, turn.live) != (old.round, old.live)
        or not set(turn.seats) <= set(old.seats)
        or bool(unsent)
    )
    _set_clock(
        match, new_turn, visit.desk.world.now(), starts_on_delivery=new_turn or prominence != "in place"
    )
    if not new_turn and prominence == "in place":
        old.seats = turn.seats
        return match.send("redraw", await _current_card(visit, ping=False))
    if old.heading and not old.since and not new_turn:
        old.since, old.opening = old.opening, []
    edit = match.send("retire", live.retired_card(match)) if old.heading else None
    turn.opening = old.since[-MOST_CARD_LINES:]
    match.record.card = turn
    card = await _current_card(visit, ping=new_turn or prominence == "reminder")
    if prominence == "reminder":
        card.lead += " (A reminder: the duel is still waiting.)"
    turn.heading = card.title
    if ruled_by:
        card.lead = f"⚖️ A ruling by {mention(ruled_by)}.\n{card.lead}"
    match.send("card", card)
    match.record.sent_by_dm = [*match.record.sent_by_dm, *unsent][-len(match.record.players) - 1 :]
    for user in dict.fromkeys(
        match.user_at(seat) for seat in unsent.values() if seat in match.awaited_seats()
    ):
        if user and user != has_panel:
            match.send("dm", live.panel(match, user, picks_only=True, in_dm=True), user)
    return edit


def _turn(match: Match) -> CardState:
    duel = match.state
    if duel is None or duel.outcome:
        return CardState(round=0 if duel is None else -1)
    return CardState(round=duel.round, seats=match.awaited_seats(), live=not duel.paused)


def _unsent_secret_prompts(match: Match) -> dict[int, str]:
    if not match.state or match.state.paused or match.record.awaited_dice:
        return {}
    return {
        number: prompt.seat
        for number, prompt in match.offers().items()
        if prompt.kind == "secret" and number not in match.record.sent_by_dm
    }


async def _current_card(visit: Visit, *, ping: bool) -> Card:
    match = visit.match
    if match.state is None:
        return invitation_card(match, ping=ping)
    if match.state.outcome:
        return closing_card(match, await whole_log(visit.tx, match), ping=ping)
    return live.turn_card(match, ping=ping)


def _set_clock(match: Match, new_turn: bool, now: float, *, starts_on_delivery: bool) -> None:
    clocks, row, duel = match.record.clocks, match.row, match.state
    before = clocks.running, row.wait_seconds
    moved = any(entry.state_before for entry in match.new_log)
    if duel is None:
        clocks.running, row.wait_seconds = "expiry", CHALLENGE_SECONDS
    elif duel.outcome or duel.paused or match.record.lost:
        clocks.running, row.wait_seconds = None, None
    elif timer := match.ruleset.timer(duel):
        # A move that is waiting for dice was made in time.
        clocks.running, row.wait_seconds = (None, None) if match.record.awaited_dice else ("timer", timer)
    elif new_turn or moved or clocks.running == "timer":
        reminds = clocks.reminder and (not clocks.limit or clocks.reminder < clocks.limit)
        clocks.running, row.wait_seconds = (
            ("reminder", clocks.reminder) if reminds else ("limit", clocks.limit)
        )
    idle_clock = clocks.running in ("reminder", "limit")
    if new_turn or (moved and idle_clock) or before != (clocks.running, row.wait_seconds):
        row.due_at = None if starts_on_delivery or not row.wait_seconds else now + row.wait_seconds
