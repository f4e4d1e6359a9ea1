"""The cards of a duel in progress: the public one, and each player's private panel."""

from collections.abc import Iterable

from bot.service.layout import option_rows, what_each_does, why_not, with_buttons
from bot.service.match import Match
from bot.service.messages import Button, Card, Section, action, mention
from engine.fields import read
from engine.protocol import Prompt, Role
from engine.state import GM, Seat
from engine.typed import listed
from engine.view import view
from engine.voice import Line

FEW_ENOUGH_TO_EXPLAIN = 4


def footer(match: Match) -> str:
    chosen = match.record.setup.options.get("format")
    return " · ".join(filter(None, (f"Duel {match.row.number}", match.ruleset.name, chosen)))


def link_to(match: Match) -> tuple[str, str]:
    return "Go to the duel", f"https://discord.com/channels/{match.row.guild_id}/{match.row.channel_id}"


def roles_of(match: Match) -> list[Role]:
    options = (
        match.state.options if match.state else read(match.ruleset.options_model, match.record.setup.options)
    )
    return list(match.ruleset.roles(options))


def board(match: Match, *, sees_hidden: bool = False) -> Card:
    """How things stand, with nothing to press."""
    seen = view(match.ruleset, match.duel, sees_hidden=sees_hidden)
    fighters = [
        fighter._replace(rows=(*fighter.rows, f"Autopilot: {level}"))
        if (level := match.record.players[fighter.seat].autopilot)
        else fighter
        for fighter in seen.fighters
    ]
    card = match.record.card
    return Card(
        title=f"{seen.round} · {match.title}",
        tone="turn",
        lines=[*card.opening, *card.since],
        fighters=fighters,
        sections=[Section("", seen.situation)] if seen.situation else [],
        footer=footer(match),
    )


def turn_card(match: Match, *, ping: bool = False) -> Card:
    card, duel, duel_id = board(match), match.duel, match.row.id
    more = [Button("More…", action("panel", duel_id))]
    if duel.paused:
        card.tone, card.lead = "paused", "Paused. A GM can go on with /gm resume."
        if duel.paused == "clock":
            card.lead = f"{_mentions(match.duelist_users())} Paused. Press Resume when you are both back."
            card.pings = match.duelist_users() if ping else []
            more.insert(0, Button("Resume", action("resume", duel_id), "primary"))
        card.controls = [more]
        return card
    seats = match.awaited_seats()
    users = list(dict.fromkeys(user for seat in seats if (user := match.user_at(seat))))
    card.pings = users if ping else []
    if waiting := match.record.awaited_dice:
        card.lead = f"{_mentions(users)} Roll your dice."
        card.sections.append(Section(f"{match.names()[seats[0]]} rolls", (f"For {waiting.throw.purpose}.",)))
        number = waiting.number
        enter = Button("Enter my roll", action("dice", duel_id, number), "primary")
        card.controls = [[enter, Button("Roll for me", action("roll", duel_id, number)), *more]]
        return card
    offers = match.offers()
    public = {number: prompt for number, prompt in offers.items() if prompt.kind in ("open", "aside")}
    secret = [prompt for prompt in offers.values() if prompt.kind == "secret"]
    asked = [prompt for prompt in public.values() if prompt.kind == "open"]
    call = "Your move." if asked else "Pick in secret, by DM or with the button below."
    card.lead = f"{_mentions(users)} {'A GM must rule.' if seats == [GM] else call}".strip()
    card.sections += _questions(match, asked) + why_not(asked)
    if secret:
        card.tone = "secret"
        card.sections.append(
            Section("Secret picks", tuple(_readiness(match, prompt.seat) for prompt in secret))
        )
        more.insert(0, Button("Pick privately", action("secret", duel_id), "primary"))
    if roles_of(match):
        more.append(Button("Join…", action("join", duel_id)))
    card.controls = with_buttons(option_rows(duel_id, public, match.names(), {}), more)
    _add_timer(match, card)
    return card


def panel(match: Match, user_id: int, *, is_gm: bool = False, picks_only: bool = False) -> Card:
    """Everything that is for this member alone. It goes by DM, or as a message that only they can see."""
    duel, duel_id, record = match.duel, match.row.id, match.record
    seats = [seat for seat in match.seats_of(user_id) if not record.players[seat].autopilot]
    seats += [GM] if is_gm else []
    card = board(match)
    card.tone, card.link = "secret", link_to(match)
    whispers = tuple(line.text for seat in seats for line in record.whispers.get(seat, []))
    card.sections += [Section("Only you can see this", whispers)] if whispers else []
    if duel.outcome or duel.paused or record.awaited_dice:
        own: dict[int, Prompt] = {}
        card.lead = "This duel is over." if duel.outcome else "There is nothing to pick just now."
    else:
        own = {number: prompt for number, prompt in match.offers().items() if prompt.seat in seats}
        card.lead = "Your part is done for now."
    secret = [prompt for prompt in own.values() if prompt.kind == "secret"]
    asked = [prompt for prompt in own.values() if prompt.kind == "open"]
    sealed = {prompt.seat: duel.sealed[prompt.seat] for prompt in secret if prompt.seat in duel.sealed}
    if len(sealed) < len(secret):
        card.lead = "Pick in secret."
    elif secret:
        card.lead = "Your pick is sealed. You can change it until the last one is in."
    elif asked:
        card.lead = "It is your move, on the duel's card."
    card.sections += what_each_does(secret[0].question, secret) + why_not(secret) if secret else []
    if not picks_only:
        card.sections += what_each_does("Your options", [p for p in own.values() if p.kind != "secret"])
    private = {number: prompt for number, prompt in own.items() if prompt.kind in ("secret", "private")}
    card.controls = option_rows(duel_id, private, match.names(), sealed)
    if not picks_only and not duel.outcome and set(match.seats_of(user_id)) & set(match.sides()):
        card.controls.append(
            [
                Button("Say something", action("say", duel_id)),
                Button("Undo", action("undo", duel_id, record.log_length)),
                Button("Yield", action("yield", duel_id), "danger"),
            ]
        )
    if secret:
        _add_timer(match, card)
    return card


def retired_card(match: Match) -> Card:
    """What a card leaves behind, so that the channel reads as the story of the duel."""
    card = match.record.card
    lines = card.opening or [Line("Continued below.", tone="quiet")]
    if card.round == 0 and match.state:
        terms = match.ruleset.terms(match.state.options)
        lines = [Line(f"{match.title}, under {match.ruleset.name}.", "\n".join(terms))]
    return Card(title=card.heading, tone="past", lines=lines)


def _questions(match: Match, asked: list[Prompt]) -> list[Section]:
    if len(asked) == 1 and len(asked[0].options) <= FEW_ENOUGH_TO_EXPLAIN:
        explained = what_each_does(asked[0].question, asked)
        return explained or [Section(asked[0].question, ())]
    return [Section(question, ()) for question in dict.fromkeys(prompt.question for prompt in asked)]


def _readiness(match: Match, seat: Seat) -> str:
    name = "The GM" if seat == GM else match.names()[seat]
    return f"✅ {name} is ready" if seat in match.duel.sealed else f"⏳ {name} is choosing"


def _mentions(users: Iterable[int]) -> str:
    return listed(map(mention, users))


def _add_timer(match: Match, card: Card) -> None:
    running, seconds = match.record.clocks.running, match.row.wait_seconds
    if seconds and running in ("timer", "limit"):
        card.countdown = ("Time runs out" if running == "timer" else "The duel pauses", seconds)
        card.due_at = match.row.due_at
