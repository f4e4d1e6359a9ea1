"""What each `duelkeeper` subcommand does."""
