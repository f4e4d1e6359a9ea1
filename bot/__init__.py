"""The Discord bot and its command line. It knows no ruleset by name."""
