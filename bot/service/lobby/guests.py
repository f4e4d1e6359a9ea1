"""Brings someone other than a duelist into the scene, in a part that the ruleset offers."""

from bot.service.actors import Actor, Member, Press
from bot.service.cards.layout import chunks
from bot.service.cards.live import roles_of
from bot.service.cards.publish import publish
from bot.service.desk import Desk
from bot.service.duels.access import may_rule, own_seat, seat_named
from bot.service.duels.record import Player
from bot.service.duels.visits import Visit, find, visit
from bot.service.lobby.opening import roster_for, seat, vet_challenge
from bot.service.lobby.roster import Incomplete, named_apart
from bot.service.messages import Button, Card, Reply, Section, Show, Update, action, mention, note
from bot.service.play.consent import ask, free_seat
from engine import runner
from engine.dice import QuickDice
from engine.errors import Refused
from engine.runner import Move
from engine.setup import Entrant, role_named
from engine.state import Seat, Side


async def offer_roles(desk: Desk, actor: Actor, press: Press) -> Reply:
    async with visit(desk, press.number(0), actor) as at:
        match, roles = at.match, roles_of(at.match)
        if match.seats_of(actor.id):
            raise Refused("You already have a part in this duel. To bring someone in, use /duel invite.")
        buttons = [
            Button(
                f"{role.label} for {match.names()[backed][:24]}",
                action("guest", match.row.id, role.id, backed),
            )
            for role in roles
            for backed in match.sides()
        ]
        about = Section("", tuple(f"{role.label}: {role.about}" for role in roles))
        return Show(Card(title="Join the scene", sections=[about], controls=[*chunks(buttons, 2)[:5]]))


async def join(desk: Desk, actor: Actor, press: Press) -> Reply:
    async with visit(desk, press.number(0), actor) as at:
        return Update((await _admit(at, actor, actor.member, press.arguments[1], press.arguments[2])).card)


async def invite(
    desk: Desk, actor: Actor, number: int | None, guest: Member, role: str | None, backing: str | None
) -> Reply:
    async with find(desk, actor, number, wanted="open") as at:
        match, roles = at.match, roles_of(at.match)
        if not match.seats_of(actor.id) and not await may_rule(at, actor):
            raise Refused("Only a duelist or a GM can invite someone. To join, use the card's Join button.")
        if backing:
            backed = seat_named(match, backing, list(match.sides()))
        elif match.row.stage == "challenge" and match.user_at("b") == actor.id:
            backed = "b"
        elif match.seats_of(actor.id):
            backed = own_seat(match, actor, None)
        else:
            raise Refused("On whose side? Add fighter: to say.")
        return await _admit(at, actor, guest, role or (roles[0].id if roles else ""), backed)


async def _admit(at: Visit, actor: Actor, guest: Member, role_id: str, backed: Seat) -> Show:
    match, roster = at.match, roster_for(at.desk, at, actor)
    role, place = role_named(match.ruleset, roster.options, role_id), free_seat(at, guest.id)
    side: Side = "a" if match.sides().get(backed, backed) == "a" else "b"
    try:
        entrant = await roster.entrant(guest, None, side, role.id, remember=False)
    except Incomplete as lack:
        # A passing part is not worth a form, so the ready-made fighter lends what is missing.
        sheet = roster.ready_made(None)[0] | lack.character.sheet_for(match.ruleset)
        entrant = roster.checked(Entrant(sheet=sheet, side=side, role=role.id))
    keepers = [match.user_at(backed)] if role.admitted_by == "side" else match.duelist_users()
    needs = [] if await may_rule(at, actor) else [user for user in keepers if user and user != actor.id]
    if match.state:
        move = Move(place, "join", entrant=named_apart(entrant, match.names()))
        runner.play(match.ruleset, match.duel, move, QuickDice(at.desk.world.random))
        about = f"Let {entrant.sheet['name']} join on {match.names()[backed]}'s side: {role.label}."
        return await ask(at, actor, "guest", about, needs, move, guest.id)
    if needs or role.admitted_by == "both" or match.row.stage != "challenge":
        raise Refused("That must wait until the duel has begun.")
    seat(match, entrant, Player(user=guest.id))
    vet_challenge(match)
    await publish(at)
    return note(f"{mention(guest.id)} is named on the challenge.")
