"""What the rules leave to the GM. With no GM, the first answer applies."""

from engine.checks import roll_damage
from engine.dice import Dice, Pool
from engine.events import Yielded
from engine.protocol import Option, Prompt
from engine.rulesets.ftd import effects
from engine.rulesets.ftd.events import Did, Suffered
from engine.rulesets.ftd.state import FtdDuel
from engine.state import GM
from engine.table import Table

_CONTINUE = Option("continue", "Continue", "Carry on with the duel.", style="primary")
_HESITATE = Option("hesitate", "Hesitates", "Their next d20 has disadvantage.", style="primary")
_SURRENDER = Option("surrender", "Surrenders", "They give up the fight.", style="danger")
_OTHERWISE = Option("continue", "Something else", "Narrate it, and apply any effect by override.")
_PIT = (
    Option("continue", "No fall", style="primary"),
    Option("fall:0", "Stumbles", "Prone, with no damage."),
    *(
        Option(f"fall:{feet}", f"Falls {feet} ft", f"Prone, and {feet // 10}d6 damage.")
        for feet in (10, 20, 30)
    ),
)


def prompt(duel: FtdDuel) -> Prompt:
    kind, seat = duel.questions[0]
    if kind == "spotlight":
        return Prompt(GM, "Run a round of combat for the rest of the party, then continue.", (_CONTINUE,))
    fighter = duel.fighters[seat]
    if kind == "goad":
        # A Goad never forces a player.
        options = (_HESITATE, _SURRENDER, _OTHERWISE) if fighter.npc else (_HESITATE, _OTHERWISE)
        return Prompt(GM, f"What does the Goad do to {fighter.name}?", options)
    if kind == "pit":
        return Prompt(GM, f"Is {fighter.name} knocked into a pit?", _PIT)
    return Prompt(GM, f"Rule on what {fighter.name} did, apply it by override, then continue.", (_CONTINUE,))


def answer(duel: FtdDuel, option: str, table: Table) -> None:
    question = duel.questions.pop(0)
    if option == "continue":
        return
    fighter = duel.fighters[question.seat]
    if option == "hesitate":
        effects.hinder(fighter, "Goad")
        table.emit(Did("hesitate", fighter.seat))
    elif option == "surrender":
        fighter.yielded = True
        table.emit(Yielded(fighter.seat))
    else:
        if dice := int(option.removeprefix("fall:")) // 10:
            roll = roll_damage(table, fighter, Dice((Pool(dice, 6),)))
            table.wound(fighter, roll.total, by=None)
            table.emit(Suffered("fall", roll))
        effects.inflict(fighter, "trip", table, "a pit")
