"""One duel: its record, and the transaction that changes it."""
