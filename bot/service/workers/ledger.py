"""Writes down what the outbox has delivered.

Everything that is waiting goes into one transaction, so the busier the bot is, the less this costs a click.
"""

import asyncio
from collections.abc import Callable

from bot.service.context import Basics
from bot.service.workers.parcels import Delivery, Parcel
from bot.storage import duels, outbox
from bot.storage.duels import Arrival

TICK_OFF_EVERY = 32


class Ledger:
    def __init__(
        self,
        basics: Basics,
        is_owed_a_prompt: Callable[[int], bool],
        on_clock_started: Callable[[float], None],
    ) -> None:
        self._database, self._now = basics.database, basics.world.now
        self._is_owed_a_prompt, self._on_clock_started = is_owed_a_prompt, on_clock_started
        self._pen = asyncio.Lock()
        self._waiting: dict[int, tuple[Parcel, int | None]] = {}
        self._done: set[int] = set()

    def tick_off(self, delivery_id: int) -> None:
        """For an edit, which is safe to repeat. Its row goes with the next write, and costs no commit."""
        self._done.add(delivery_id)

    @property
    def is_behind(self) -> bool:
        return len(self._done) >= TICK_OFF_EVERY

    async def record(self, delivery: Delivery, new_card: int | None = None) -> None:
        """Returns once it is on disk. The duel's clock starts if nobody is still owed its prompt."""
        delivery.arrived = True
        self._waiting[delivery.id] = delivery.parcel, new_card
        try:
            async with self._pen:
                if delivery.id in self._waiting:
                    await self.flush()
        finally:
            self._waiting.pop(delivery.id, None)

    async def flush(self) -> None:
        async with self._database.transaction() as tx:
            now, done, parcels = self._now(), self._done.union(self._waiting), list(self._waiting.values())
            arrivals = [
                Arrival(parcel.duel_id, card, None if self._is_owed_a_prompt(parcel.duel_id) else now)
                for parcel, card in parcels
            ]
            if done:
                await outbox.remove(tx, done)
            if arrivals:
                await duels.note_arrivals(tx, arrivals)
        self._done -= done
        self._waiting = {number: each for number, each in self._waiting.items() if number not in done}
        if waits := [parcel.wait_seconds for parcel, _ in parcels if parcel.wait_seconds]:
            self._on_clock_started(now + min(waits))
