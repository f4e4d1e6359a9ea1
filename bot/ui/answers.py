"""Every interaction gets an answer, and gets it within Discord's three seconds."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any

import discord
from discord import app_commands

from bot.service.actors import Actor, Member
from bot.service.desk import Desk
from bot.service.messages import Choice, Form, Reply, Show, Update, note
from bot.storage.database import StorageFailed
from bot.ui.chat import NETWORK_ERRORS
from bot.ui.components import modal_of
from bot.ui.drawing import message_of
from bot.ui.markup import clip, length
from engine.errors import Refused

log = logging.getLogger(__name__)

DEFER_AFTER = 1.5
MOST_SUGGESTIONS = 25
BROKEN = "Something went wrong, and nothing was changed. If it happens again, tell the bot's host."
_BEFORE_ABOUT = " — "
_FAILURES = (discord.HTTPException, *NETWORK_ERRORS)

Interaction = discord.Interaction[Any]
Work = Callable[[Desk, Actor], Coroutine[Any, Any, Reply]]


def member_of(user: discord.abc.User) -> Member:
    return Member(user.id, user.display_name, user.bot)


def actor_of(interaction: Interaction) -> Actor:
    user, allowed = interaction.user, interaction.app_permissions
    if not isinstance(user, discord.Member):
        return Actor(member_of(user), None, interaction.channel_id or 0)
    in_thread = isinstance(interaction.channel, discord.Thread)
    needed = {
        "View Channel": allowed.view_channel,
        "Send Messages in Threads" if in_thread else "Send Messages": (
            allowed.send_messages_in_threads if in_thread else allowed.send_messages
        ),
        "Embed Links": allowed.embed_links,
    }
    return Actor(
        member_of(user),
        interaction.guild_id,
        interaction.channel_id or 0,
        roles={role.id: role.name for role in user.roles if role},
        manages_guild=interaction.permissions.manage_guild or interaction.permissions.administrator,
        bot_lacks=tuple(name for name, has in needed.items() if not has and not allowed.administrator),
    )


async def answer(interaction: Interaction, work: Work) -> None:
    """Do the work and send its reply. Discord is asked to wait only if the work turns out to be slow."""
    desk: Desk = interaction.client.desk
    deferral: list[asyncio.Task[None]] = []
    timer = asyncio.get_running_loop().call_later(
        DEFER_AFTER, lambda: deferral.append(asyncio.create_task(_defer(interaction)))
    )
    reply: Reply | None = None
    delivered = False
    try:
        with interaction.client.working():
            reply = await _reply_to(interaction, work, desk)
            timer.cancel()
            await asyncio.gather(*deferral)
            await _send(interaction, reply, desk.world.now())
            delivered = True
    except _FAILURES as error:
        log.warning(
            "An answer did not reach Discord: %s %s", type(error).__name__, getattr(error, "code", "")
        )
    finally:
        timer.cancel()
        if isinstance(reply, Update) and reply.receipt and not reply.receipt.done():
            reply.receipt.set_result(delivered)


async def _reply_to(interaction: Interaction, work: Work, desk: Desk) -> Reply:
    if interaction.client.stopping:
        return note("The bot is restarting, so nothing was changed. Try again in a moment.")
    try:
        return await work(desk, actor_of(interaction))
    except Refused as refusal:
        return note(str(refusal))
    except StorageFailed as problem:
        log.error("Could not write to the database: %s", problem)
        return note(f"That could not be saved ({problem}), so nothing has changed. Tell the bot's host.")
    except Exception:
        log.exception("Could not handle an interaction")
        return note(BROKEN)


async def _defer(interaction: Interaction) -> None:
    await interaction.response.defer(ephemeral=True, thinking=interaction.message is None)


async def _send(interaction: Interaction, reply: Reply, now: float) -> None:
    response = interaction.response
    if isinstance(reply, Form):
        if not response.is_done():
            await response.send_modal(modal_of(reply))
            return
        reply = note("The bot was too busy to open that form in time. Try again.")
    if isinstance(reply, Update) and interaction.message:
        edit = interaction.edit_original_response if response.is_done() else response.edit_message
        await edit(**await message_of(reply.card, now, editing=True))
        if reply.whisper:
            await interaction.followup.send(ephemeral=True, **await message_of(reply.whisper, now))
        return
    shown = reply if isinstance(reply, Show) else Show(reply.card)
    if not response.is_done():
        await response.send_message(
            ephemeral=not shown.public, **await message_of(shown.card, now, files=shown.files)
        )
    elif interaction.message:
        await interaction.followup.send(
            ephemeral=True, **await message_of(shown.card, now, files=shown.files)
        )
    else:
        await interaction.edit_original_response(
            **await message_of(shown.card, now, editing=True, files=shown.files)
        )


async def suggest(
    interaction: Interaction, find: Callable[[Desk, Actor], Awaitable[Iterable[Choice]]]
) -> list[app_commands.Choice[str]]:
    """Autocomplete cannot explain itself, so whatever would be refused gets no suggestions."""
    try:
        choices = await find(interaction.client.desk, actor_of(interaction))
    except (Refused, StorageFailed):
        return []
    return [
        app_commands.Choice(name=clip(f"{label}{_BEFORE_ABOUT}{about}" if about else label, 100), value=value)
        for label, value, about in choices
        if 0 < length(value) <= 100
    ][:MOST_SUGGESTIONS]


def without_about(typed: str) -> str:
    """Discord sends a suggestion's whole label, not its value, if the command is edited afterwards."""
    return typed.partition(_BEFORE_ABOUT)[0]
