"""Combat: initiative, three actions a turn, and an agreed ending."""
