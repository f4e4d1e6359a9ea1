"""Takes back the last move that a person made. The log grows, and the dice are never rewound."""

from bot.service.cards.recap import standing, whole_log
from bot.service.duels import moves
from bot.service.duels.match import Match
from bot.service.duels.record import Entry, Told
from bot.service.duels.visits import Visit
from bot.storage import duels
from engine.dice import Roll
from engine.errors import Refused
from engine.runner import Move, rewound
from engine.state import GM
from engine.voice import Line, Voice

MOST_ROLLS_NAMED = 20


def require_something_to_undo(match: Match) -> None:
    if match.duel and match.record.last_step is None and not match.record.awaited_dice:
        raise Refused("Nothing has happened yet that can be undone.")


async def undo(at: Visit, how: str) -> None:
    match, record, world = at.match, at.match.record, at.desk.world
    require_something_to_undo(match)
    was_over = match.duel.outcome is not None
    if record.awaited_dice:
        voided = moves.drop_undecided(match)
        match.write(Entry(told=[_announcement(match, how, voided)]))
    else:
        await _rewind(at, how)
    record.whispers = {}
    match.retire_prompts()
    match.row.stage, record.card.live = "active", False
    if was_over:
        moves.commit_to_seed(match, world, "The duel is open again, with new dice.")
    moves.run_autopilot(match, world)


async def _rewind(at: Visit, how: str) -> None:
    match, record = at.match, at.match.record
    position, steps = record.last_step, 0
    while True:
        assert position is not None
        row = await duels.log_row(at.tx, match.row.id, position)
        step, steps = Entry.model_validate_json(row.entry), steps + 1
        # The autopilot's replies go with the move that they answered.
        if not step.by_autopilot or step.step_before is None:
            break
        position = step.step_before
    voided = standing(await whole_log(at.tx, match, since=position), position)
    told = _announcement(match, how, [roll for entry in voided for roll in entry.rolls])
    match.state = rewound(match.ruleset.duel_model.model_validate_json(row.state_before or ""), match.duel)
    record.last_step = step.step_before
    match.write(
        Entry(
            move=Move(GM, "undo", str(steps)),
            told=[told],
            back_to=position,
            picks="dropped",
        )
    )


def _announcement(match: Match, how: str, voided: list[Roll]) -> Told:
    voice = Voice(match.duel)
    named = [
        f"{voice.name(throw.seat)}, {throw.purpose}"
        + (
            f": {voice.die(throw.seat, throw.sides, *faces)}"
            if voice.sees(throw.seat) and not throw.secret
            else ""
        )
        for throw, faces, _ in voided[:MOST_ROLLS_NAMED]
    ]
    if len(voided) > MOST_ROLLS_NAMED:
        named.append(f"and {len(voided) - MOST_ROLLS_NAMED} more")
    news = f"↩️ The last move is undone, {how}." + (" These rolls are void:" if named else "")
    return Told(Line(news, "\n".join(named)))
