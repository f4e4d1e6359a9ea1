"""Suikoden in words."""

from collections.abc import Iterator

from engine.protocol import Option
from engine.rulesets.suikoden.events import AttackRolled, Contested, Revealed, StoodOff, Struck
from engine.table import Event
from engine.voice import Line, Voice

PICKS = {
    "attack": Option("attack", "Attack", "Rolls to hit a defender, and trades blows with an attacker."),
    "defend": Option("defend", "Defend", "Makes an Attack roll to hit, and counters a Desperate Attack."),
    "desperate": Option("desperate", "Desperate Attack", "Double damage against Attack; loses to Defend."),
}
_STRIKES = {"blow": "hits", "counter": "counters", "overpower": "overpowers", "contest": "drives back"}


def tell(event: Event, voice: Voice) -> Iterator[Line]:
    name = voice.name
    match event:
        case Revealed(picks):
            yield Line(" · ".join(f"{name(seat)}: {PICKS[pick].label}" for seat, pick in picks.items()))
        case AttackRolled(attack, target, armor_class, hit):
            yield Line(
                f"{name(attack.seat)} {'gets past' if hit else 'fails to get past'} the guard.",
                f"{voice.check(attack)} against AC {voice.stat(target, armor_class)}",
            )
        case Contested(rolls, winner):
            bouts = (f"{voice.check(first)} against {voice.check(second)}" for first, second in rolls)
            yield Line(f"{name(winner)} wins the contest of strength.", "\n".join(bouts))
        case Struck(how, target, roll, damage, extra):
            working = voice.damage(roll) + (", doubled" if how == "overpower" else "")
            if extra:
                working += f", plus {voice.die(roll.seat, 12, extra)}"
            yield Line(f"{name(roll.seat)} {_STRIKES[how]} {name(target)} for {damage}.", working, "strong")
        case StoodOff():
            yield Line("Both hold their guard, and nothing happens.")
