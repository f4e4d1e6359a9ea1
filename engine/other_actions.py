"""For duels of alternating turns: an action that the rules do not cover, and the GM's ruling on it."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Annotated, Generic

from pydantic import Field

from engine.events import Declared, RuledOn, Ruling
from engine.fields import Mark
from engine.protocol import Option, Prompt
from engine.state import GM, Duel, F, O, Side
from engine.table import Table

OTHER = Option(
    "other",
    "Something else…",
    "A spell or a trick in place of your attack. A GM applies any effect.",
    asks="What do you try?",
)
RULING = Prompt(
    GM,
    "Apply any effect of the attempt, then play on.",
    (
        Option("allow", "Allow and play on", "The attempt takes the turn.", style="primary"),
        Option("refuse", "Refuse", "The duelist chooses again."),
    ),
)


class TurnDuel(Duel[F, O], Generic[F, O]):
    """Two duelists who act in turn."""

    turn: Annotated[Side, Mark.SETTABLE] = Field(default="a", description="The side that acts: a or b")
    attempt: Declared | None = None
    """An other action that waits for its ruling."""

    @property
    def actor(self) -> F:
        return self.duelist_of(self.turn)

    @abstractmethod
    def end_turn(self) -> None:
        """Hand the turn to the actor's foe."""


def declare(duel: TurnDuel[F, O], action: str, table: Table) -> None:
    duel.attempt = Declared(duel.actor.seat, action)
    table.emit(duel.attempt)


def rule(duel: TurnDuel[F, O], ruling: Ruling, table: Table) -> None:
    """Unless refused, the attempt takes its maker's turn, wherever an override has put the turn since."""
    assert duel.attempt is not None
    maker, duel.attempt = duel.fighters[duel.attempt.seat], None
    duel.turn = maker.side
    table.emit(RuledOn(maker.seat, ruling))
    if ruling != "refuse":
        duel.end_turn()


def settle(duel: TurnDuel[F, O], table: Table) -> None:
    """With no GM to ask, an attempt only takes the turn."""
    if duel.attempt and not duel.refereed and not duel.outcome:
        rule(duel, "unrefereed", table)


def situation(duel: TurnDuel[F, O]) -> Iterator[str]:
    """Keeps the attempt on the card for as long as the GM takes to rule on it."""
    if duel.attempt and not duel.outcome:
        yield f"{duel.fighters[duel.attempt.seat].name} is trying: “{duel.attempt.action}”"
