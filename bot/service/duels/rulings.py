"""Carries out a GM's move, and words it for those who must agree to it."""

from bot.service.context import World
from bot.service.duels import moves
from bot.service.duels.match import Match
from engine import runner
from engine.autopilot import decide
from engine.dice import QuickDice
from engine.errors import Refused
from engine.events import Ruled
from engine.protocol import Prompt
from engine.runner import Move
from engine.state import GM, Seat
from engine.voice import Voice


def awaited_of(match: Match, seat: Seat) -> Prompt:
    if seat in match.duel.sealed:
        raise Refused(f"{match.names()[seat]} has already picked, and a GM never replaces a sealed pick.")
    for prompt in runner.awaited(match.offers().values(), match.duel):
        if prompt.seat == seat:
            return prompt
    raise Refused(f"The duel is not waiting for {match.names()[seat]}.")


def must_be_random(match: Match, gm: int, prompt: Prompt) -> bool:
    """A GM who runs the other side would know both picks."""
    side = match.duel.fighters[prompt.seat].side
    return prompt.kind == "secret" and any(
        match.duel.fighters[seat].side != side for seat in match.seats_of(gm)
    )


def rule(match: Match, move: Move, world: World) -> None:
    """`act` with no option after the seat picks at random."""
    moves.play(match, _completed(match, move, world), world)


def preview(match: Match, move: Move, world: World) -> str:
    """What the move would announce, with nothing secret in it. Refuses a move that cannot be made."""
    move = _completed(match, move, world)
    transition = runner.play(match.ruleset, match.duel, move, QuickDice(world.random))
    events = [event for event, _ in transition.table.events]
    event = next((event for event in events if isinstance(event, Ruled)), events[0])
    words = runner.tell(match.ruleset, event, Voice(transition.duel))[0].text
    if move.option == "act" and (prompt := transition.answered) and prompt.kind != "secret":
        chosen = Move.parse(move.text)
        words += f" The choice: {runner.offered([prompt], chosen.seat, chosen.option)[1].label}."
    if move.option == "end" and (outcome := transition.duel.outcome):
        words += f" Winner: {', '.join(match.names()[seat] for seat in outcome.winners) or 'nobody'}."
    return words


def _completed(match: Match, move: Move, world: World) -> Move:
    if move.option != "act" or (chosen := Move.parse(move.text)).option:
        return move
    return Move(
        GM,
        "act",
        str(decide(match.ruleset, match.duel, awaited_of(match, chosen.seat), "random", world.random)),
    )
