"""Who is asked what, at each point in a round."""

from functools import cache

from engine import other_actions
from engine.protocol import Option, Prompt
from engine.rulesets.suikoden.model import SuikodenDuel
from engine.rulesets.suikoden.picks import FOILED, HINT, OTHER, PICKS, ROLL
from engine.state import GM, Seat

_BONUS_OPTIONS = (
    Option("pass", "No bonus action", "Go on to the picks."),
    Option("bonus", "Bonus action…", "Declare one, for a GM to settle.", asks="What is your bonus action?"),
)
_OTHER = other_actions.OTHER._replace(
    about="A spell or a trick, for a GM to rule on. It leaves you open to the foe's pick.", menu=True
)
_SETTLED = Option("settled", "Carry on", "Every effect has been applied.", style="primary")


def prompts(duel: SuikodenDuel) -> list[Prompt]:
    if duel.to_declare:
        return [Prompt(seat, "Take a bonus action first?", _BONUS_OPTIONS) for seat in duel.to_declare]
    if duel.awaits_ruling:
        return [_ruling(duel)]
    format_id = duel.options.format
    if duel.options.fate:
        roll = [_roll(format_id)._replace(style="primary")]
        return [Prompt(seat, "Leave it to fate.", roll) for seat in duel.fighters if seat not in duel.sealed]
    return [prompt for each in duel.fighters.values() for prompt in _picking(format_id, each.seat, each.npc)]


@cache
def _picking(format_id: str, seat: Seat, npc: bool) -> tuple[Prompt, ...]:
    """Whoever runs an NPC may also roll for its pick, and drop a hint."""
    picks = PICKS[format_id]
    question = f"Pick your {picks.noun}."
    options = [Option(pick_id, pick.label, pick.about) for pick_id, pick in picks.by_id.items()]
    if not npc:
        return (Prompt(seat, question, (*options, _OTHER), "secret"),)
    hints = tuple(
        Option(HINT + pick_id, f"Hint: {pick.label}", "Everyone sees it. You may still pick anything.")
        for pick_id, pick in picks.by_id.items()
    )
    return (
        Prompt(seat, question, (*options, _roll(format_id), _OTHER), "secret"),
        Prompt(seat, "Drop a hint? It may be a lie.", hints, "private"),
    )


@cache
def _roll(format_id: str) -> Option:
    picks = PICKS[format_id]
    return Option(ROLL, f"Roll a d{picks.die}", f"{picks.key()}.", group="die")


def _ruling(duel: SuikodenDuel) -> Prompt:
    question = "Rule on what was declared, and apply any effect by override."
    for pick_id in duel.revealed.values():
        if pick_id != OTHER:
            label = PICKS[duel.options.format].by_id[pick_id].label
            lands = _SETTLED._replace(label=f"Allow the {label}", about="The foe's pick goes unopposed.")
            foiled = Option(FOILED, f"Foil the {label}", "The foe's pick does nothing.")
            return Prompt(GM, f"{question} Does it stop the foe's {label}?", (lands, foiled))
    return Prompt(GM, question, (_SETTLED,))
