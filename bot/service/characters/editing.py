"""Creating and editing a character, in one command or through forms."""

from hashlib import sha256

from bot.service.actors import Actor, Press
from bot.service.cards.layout import chunks
from bot.service.characters.forms import FIELDS_PER_FORM, Draft, open_form
from bot.service.characters.saved import character_card, character_named, keep, require_space
from bot.service.desk import Desk
from bot.service.lobby.roster import asked_of_characters, characters_of, key_of
from bot.service.messages import Choice, Menu, Reply, Show, action
from engine.characters.character import Character, Numbers, editable
from engine.errors import Refused
from engine.fields import read, specs, split_settings, validated
from engine.protocol import AnyRuleset
from engine.rulesets import all_rulesets, ruleset_named

BASICS = ["hp", "ac", "attack", "damage"]


async def create(
    desk: Desk, actor: Actor, name: str, ruleset_id: str | None, given: dict[str, str], more: str, npc: bool
) -> Reply:
    """Saves at once if any number is given. Otherwise opens a form."""
    ruleset = ruleset_named(ruleset_id) if ruleset_id else None
    blank = validated(Character, {"name": read(Numbers, {"name": name}).name, "npc": npc})
    character = blank.changed(given, None).changed(split_settings(more, editable(ruleset)), ruleset)
    fields = BASICS
    if ruleset:
        options = read(ruleset.options_model, ruleset.table_defaults)
        fields = asked_of_characters(ruleset, options)
    async with desk.database.transaction() as tx:
        if given or more or not fields:
            await keep(desk, tx, actor, character, replacing=None)
            return Show(character_card(character, "Saved."))
        await require_space(desk, tx, actor, character, None)
    draft = Draft(
        owner=actor.id,
        character=character,
        is_new=True,
        ruleset=ruleset.id if ruleset else None,
        fields=fields,
    )
    return await open_form(desk, actor, draft)


async def edit(
    desk: Desk,
    actor: Actor,
    name: str | None,
    ruleset_id: str | None,
    changes: str,
    weapon: str | None,
    npc: bool | None,
) -> Reply:
    """Applies the changes that were typed. With none, offers the forms."""
    ruleset = ruleset_named(ruleset_id) if ruleset_id else None
    async with desk.database.transaction() as tx:
        character = await character_named(tx, actor, name)
        if changes or weapon or npc is not None:
            changed = (character.wielding(weapon) if weapon else character).changed(
                split_settings(changes, editable(ruleset)), ruleset
            )
            changed = changed if npc is None else validated(Character, changed.given() | {"npc": npc})
            await keep(desk, tx, actor, changed, replacing=key_of(character.name))
            return Show(character_card(changed, "Saved."))
    card = character_card(character)
    pages = [
        Choice(
            ", ".join(editable(rules)[field].title for field in page),
            f"{rules.id if rules else ''}:{index}",
            about,
        )
        for rules in (None, *([ruleset] if ruleset else all_rulesets()))
        for about in [rules.name if rules else "Every ruleset"]
        for index, page in enumerate(_pages(rules))
    ]
    card.controls = [
        Menu(action=action("edit", _tag(character)), placeholder="Choose what to edit", choices=pages[:25])
    ]
    return Show(card)


async def page_chosen(desk: Desk, actor: Actor, press: Press) -> Reply:
    tag, ruleset_id, page = press.arguments
    async with desk.database.transaction() as tx:
        saved = await characters_of(tx, actor.guild, actor.id)
    for character in saved.values():
        if _tag(character) == tag:
            fields = _pages(ruleset_named(ruleset_id) if ruleset_id else None)[int(page)]
            draft = Draft(owner=actor.id, character=character, ruleset=ruleset_id or None, fields=fields)
            draft.required = ["name"]
            return await open_form(desk, actor, draft)
    raise Refused("That character has been renamed or deleted. Run /character edit again.")


def _pages(ruleset: AnyRuleset | None) -> list[list[str]]:
    own = [
        name
        for name in editable(ruleset)
        if not ruleset or name not in specs(Numbers) or name in ruleset.ignores
    ]
    return chunks(own, FIELDS_PER_FORM)


def _tag(character: Character) -> str:
    """A name can be too long for a control's action."""
    return sha256(key_of(character.name).encode()).hexdigest()[:16]
