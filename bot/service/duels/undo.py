"""Takes back the last move that a person made. The log grows, and the dice are never rewound."""

from typing import NamedTuple

from bot.service.cards.recap import standing, whole_log
from bot.service.duels import moves
from bot.service.duels.match import Match
from bot.service.duels.record import Entry
from bot.service.duels.visits import Visit
from bot.storage import duels
from bot.storage.duels import LogRow
from engine.errors import Refused
from engine.runner import Move, rewound
from engine.state import GM


class _Target(NamedTuple):
    """How far back an undo goes."""

    row: LogRow
    entry: Entry
    steps: int


async def what_undo_takes_back(at: Visit) -> str:
    """In words that everyone may read. Refuses if there is nothing."""
    if (target := await _target(at)) is None:
        return "the move that is waiting for dice."
    lines = [told.line for told in target.entry.told if told.only_to is None]
    lines = [line for line in lines if line.tone == "strong"] or lines
    return f"“{lines[0].text}”" if lines else "the last move."


async def undo(at: Visit, how: str) -> None:
    match, record, world = at.match, at.match.record, at.desk.world
    was_over, target = match.duel.outcome is not None, await _target(at)
    news = f"↩️ Undone {how}: {await what_undo_takes_back(at)}"
    if record.awaited_dice:
        moves.drop_undecided(match, moves.SET_ASIDE if target else news)
    if target:
        await _rewind(at, target, news)
    match.retire_prompts()
    match.row.stage, record.card.live = "active", False
    if was_over:
        moves.commit_to_seed(match, world, "The duel is open again, with new dice.")
    if _nobody_is_playing(match) and not match.duel.paused:
        moves.play(match, Move(GM, "pause"), world)  # Or the autopilots would play it all again at once.
    moves.run_autopilot(match, world)


def _nobody_is_playing(match: Match) -> bool:
    return all(match.record.players[seat].autopilot for seat in match.sides())


async def _target(at: Visit) -> _Target | None:
    """None if there is only a move that awaits dice to give up."""
    match, position, waiting = at.match, at.match.record.last_step, at.match.record.awaited_dice
    if match.duel and waiting and (position is None or not waiting.by_autopilot):
        return None
    if position is None:
        raise Refused("Nothing has happened yet that can be undone.")
    steps = 0
    while True:
        row = await duels.log_row(at.tx, match.row.id, position)
        entry, steps = Entry.model_validate_json(row.entry), steps + 1
        # The autopilot's replies go with the move that they answered.
        if not entry.by_autopilot or entry.step_before is None or _nobody_is_playing(match):
            return _Target(row, entry, steps)
        position = entry.step_before


async def _rewind(at: Visit, target: _Target, news: str) -> None:
    match, record, position = at.match, at.match.record, target.row.position
    voided = standing(await whole_log(at.tx, match, since=position), position)
    told = moves.voiding(match, news, [roll for entry in voided if entry.move for roll in entry.rolls])
    earlier = match.ruleset.duel_model.model_validate_json(target.row.state_before or "")
    match.state, record.last_step = rewound(earlier, match.duel), target.entry.step_before
    record.whispers = {
        seat: [each for each in held if each[0] < position] for seat, held in record.whispers.items()
    }
    match.write(
        Entry(move=Move(GM, "undo", str(target.steps)), told=[told], back_to=position, picks="dropped")
    )
