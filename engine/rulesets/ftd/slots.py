"""The three actions of a round, and which of them pays for what."""

from functools import cache

ACTIVE, MOVE, QUICK = "a", "m", "q"
NAMES = {ACTIVE: "active", MOVE: "move", QUICK: "quick"}

Unspent = tuple[str, ...]
"""Each way of counting what is left, with a letter for each slot.

There is usually one. A feature that allows either of two slots leaves both counts open until a later
action decides between them, so nobody is asked which slot to pay with.
"""

FRESH: Unspent = (ACTIVE + MOVE + QUICK,)
SPENT: Unspent = ("",)


def has(unspent: Unspent, slot: str) -> bool:
    return slot in "".join(unspent)


@cache
def pay(unspent: Unspent, slots: str) -> Unspent:
    """What is left after spending one of `slots`, or failing that the active action. Empty if neither is."""
    for payers in (slots, ACTIVE):
        if left := {count.replace(slot, "") for count in unspent for slot in payers if slot in count}:
            return tuple(sorted(left))
    return ()


def lose(unspent: Unspent, slot: str) -> Unspent:
    return pay(unspent, slot) if has(unspent, slot) else unspent


def in_words(unspent: Unspent) -> str:
    """`active, either move or quick`: the slots that are certain, then those of which one is left."""
    certain = [name for slot, name in NAMES.items() if all(slot in count for count in unspent)]
    either = [name for slot, name in NAMES.items() if has(unspent, slot) and name not in certain]
    return ", ".join([*certain, f"either {' or '.join(either)}"] if either else certain)
