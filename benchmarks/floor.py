"""The least that any bot must do for a click: one durable sqlite3 commit, and one card update."""

import os
import sqlite3

import discord

database = sqlite3.connect("floor.db")
database.executescript(
    """PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;
    CREATE TABLE clicks (total INTEGER); INSERT INTO clicks VALUES (0);"""
)
client = discord.Client(intents=discord.Intents(guilds=True))


@client.event
async def on_interaction(interaction: discord.Interaction) -> None:
    with database:
        ((total,),) = database.execute("UPDATE clicks SET total = total + 1 RETURNING total").fetchall()
    view = discord.ui.View(timeout=None)
    view.add_item(discord.ui.Button(label="Click", custom_id="click"))
    view.stop()
    await interaction.response.edit_message(embed=discord.Embed(title=f"Click {total}"), view=view)


client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
