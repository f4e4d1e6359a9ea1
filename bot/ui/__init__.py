"""The only code that speaks discord.py: commands, components, cards and delivery."""
