"""Pathfinder 2e: many formats and traditions, each a preset over one of a few mechanisms."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from engine.events import Declared
from engine.fields import show, specs
from engine.protocol import Meter, Prompt, Ruleset, Stock, Topic
from engine.rulesets.pf2 import policy, text, topics
from engine.rulesets.pf2.effects import CONDITIONS
from engine.rulesets.pf2.formats import FORMATS
from engine.rulesets.pf2.gear import titled
from engine.rulesets.pf2.mechanisms.base import OTHER
from engine.rulesets.pf2.mechanisms.registry import MECHANISMS
from engine.rulesets.pf2.model import Pf2Duel, Pf2Fighter, Pf2Options, Pf2Sheet
from engine.rulesets.pf2.troupes import TROUPES
from engine.state import DUELIST, GM, Seat
from engine.table import Event, Table
from engine.voice import Line, Voice

_MAIN_TERMS = ("goal", "shots", "rounds", "until")
_NUMBERS = {
    "ac": "AC {}",
    "attack": "Attack {:+}",
    "damage": "{}",
    "spell_dc": "Spell DC {}",
    "spell_damage": "{}",
}


class Pathfinder(Ruleset[Pf2Duel, Pf2Fighter]):
    id = "pf2"
    name = "Pathfinder 2e"
    about = "Fencing, pistols, jousts, spell contests and combat, in many formats"
    credit = "After the fan blog post Expanding Duels in PF2 (2024), for Paizo's Pathfinder Second Edition"
    duel_model = Pf2Duel
    fighter_model = Pf2Fighter
    sheet_model = Pf2Sheet
    options_model = Pf2Options
    formats = {key: preset.about for key, preset in FORMATS.items()}
    conditions = tuple(CONDITIONS)

    def needs(self, options: Pf2Options) -> tuple[str, ...]:
        return MECHANISMS[options.preset.mechanism].needs(options)

    def wants(self, options: Pf2Options) -> tuple[str, ...]:
        scores = ("str", "dex") if options.disarm_with == "dexterity" else ()
        return (*MECHANISMS[options.preset.mechanism].wants(options), *scores, *options.preset.gear)

    def stock(self, options: Pf2Options) -> Mapping[str, Stock]:
        return TROUPES["mages" if options.arms == "spells" else options.preset.troupe]

    def terms(self, options: Pf2Options) -> list[str]:
        preset = options.preset
        settings = [
            f"{specs(Pf2Options)[name].title}: {show(getattr(options, name))}"
            for name in preset.options
            if name in _MAIN_TERMS or getattr(options, name) != Pf2Options.model_fields[name].default
        ]
        return [f"Format: {preset.name}", *settings, *filter(None, [preset.custom])]

    def start(self, duel: Pf2Duel, table: Table) -> None:
        MECHANISMS[duel.mechanism].start(duel, table)

    def prompts(self, duel: Pf2Duel) -> Sequence[Prompt]:
        mechanism = MECHANISMS[duel.mechanism]
        question = mechanism.ask_gm(duel)
        return [*([question] if question else mechanism.prompts(duel)), *mechanism.extras(duel)]

    def choose(self, duel: Pf2Duel, seat: Seat, option: str, text: str, table: Table) -> None:
        mechanism = MECHANISMS[duel.mechanism]
        if seat == GM:
            mechanism.rule(duel, option, table)
        elif option.partition(":")[0] == OTHER.id:
            table.emit(Declared(seat, text))
            mechanism.after_other(duel, option)
        else:
            mechanism.choose(duel, duel.fighters[seat], option, text, table)

    def settle(self, duel: Pf2Duel, table: Table) -> None:
        mechanism = MECHANISMS[duel.mechanism]
        if not any(each.yielded for each in duel.fighters.values()):
            while not duel.outcome and (question := mechanism.ask_gm(duel)):
                if duel.refereed:
                    return
                mechanism.rule(duel, question.options[0].id, table)
        if not duel.outcome and not all(each.standing for each in duel.duelists()):
            super().settle(duel, table)
        if not duel.outcome:
            mechanism.settle(duel, table)

    def set_condition(
        self, duel: Pf2Duel, fighter: Pf2Fighter, condition: str, applied: bool, table: Table
    ) -> None:
        if condition == "frightened":
            fighter.frightened = max(fighter.frightened, 1) if applied else 0
        else:
            super().set_condition(duel, fighter, condition, applied, table)

    def tell(self, event: Event, voice: Voice) -> Iterable[Line]:
        return text.tell(event, voice)

    def describe(self, duel: Pf2Duel, fighter: Pf2Fighter, voice: Voice) -> Iterator[str]:
        if fighter.role != DUELIST:
            yield f"{titled(fighter.role)} for {duel.foe_of(duel.foe_of(fighter)).name}"
            return
        mechanism, sheet = MECHANISMS[duel.mechanism], fighter.sheet
        if voice.sees(fighter.seat):
            used = mechanism.needs(duel.options)
            yield " · ".join(
                form.format(getattr(sheet, name)) for name, form in _NUMBERS.items() if name in used
            )
            if skills := [name for name in mechanism.skills(duel.options) if name in sheet.skills]:
                yield ", ".join(f"{titled(name)} {sheet.skills[name]:+}" for name in skills)
        yield from mechanism.describe(duel, fighter)
        if fighter.frightened:
            yield f"Frightened {fighter.frightened}: −{fighter.frightened} to every check and DC"
        yield from (f"{titled(name)}: {CONDITIONS[name]}" for name in sorted(fighter.conditions))

    def situation(self, duel: Pf2Duel, voice: Voice) -> Iterable[str]:
        return (duel.options.preset.name, *MECHANISMS[duel.mechanism].situation(duel))

    def meters(self, duel: Pf2Duel) -> tuple[Meter, ...]:
        return MECHANISMS[duel.options.preset.mechanism].meters(duel.options)

    def conditions_of(self, duel: Pf2Duel, fighter: Pf2Fighter) -> list[str]:
        return sorted([*fighter.conditions, *(["frightened"] if fighter.frightened else [])])

    def report_fighter(self, duel: Pf2Duel, fighter: Pf2Fighter) -> dict[str, Any]:
        return fighter.model_dump(include={"frightened", "feints", "hampered", "insight", "bonus"})

    def topics(self) -> Iterable[Topic]:
        return topics.topics()

    def observe(self, duel: Pf2Duel, seat: Seat) -> policy.Seen:
        return policy.observe(duel, seat)

    def best(self, seen: policy.Seen, prompt: Prompt) -> policy.Choice:
        return policy.best(seen, prompt)


RULESET = Pathfinder()
