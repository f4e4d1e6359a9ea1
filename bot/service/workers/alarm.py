"""One task, asleep until the next stored deadline. No deadline passes while people cannot answer."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.service.context import Basics
from bot.storage import duels, meta

log = logging.getLogger(__name__)

LAST_AWAKE = "last_awake"
CHORES_EVERY = 3_600
GRACE = 300
"""After an outage every wait has at least this many seconds left, or else starts over."""
LOOK_AGAIN = 10
BATCH = 50


class Alarm:
    def __init__(
        self, basics: Basics, on_due: Callable[[int], Awaitable[None]], chores: Callable[[], Awaitable[None]]
    ) -> None:
        self._database, self._chat, self._world = basics.database, basics.chat, basics.world
        self._on_due, self._chores = on_due, chores
        self._wake = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._connected = False
        self._down_since: float | None = None
        self._asleep_until = float("inf")
        self._next_chores = 0.0

    async def start(self) -> None:
        async with self._database.transaction() as tx:
            # After a crash this is up to an hour early, which only errs in the players' favour.
            self._down_since = float(await meta.get(tx, LAST_AWAKE) or self._world.now())
        self._task = asyncio.create_task(self._run())

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.gather(self._task, return_exceptions=True)
        if self._task and self._down_since is None:
            await self._note_awake()

    def expect(self, due_at: float) -> None:
        if due_at < self._asleep_until:
            self._wake.set()

    def set_connected(self, connected: bool) -> None:
        self._connected = connected
        if not connected:
            self._down_since = self._down_since or self._world.now()
        self._wake.set()

    async def _run(self) -> None:
        while True:
            self._wake.clear()
            self._asleep_until = float("inf")
            try:
                pause = await self._sweep() if self._connected else CHORES_EVERY
            except Exception:
                log.exception("Could not check the deadlines")
                self._down_since, pause = self._down_since or self._world.now(), 6 * LOOK_AGAIN
            self._asleep_until = self._world.now() + pause
            if pause > 0:
                await self._world.idle(self._sleep(pause))

    async def _sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._wake.wait()

    async def _sweep(self) -> float:
        """Act on what is due. Returns how long there is until something else is."""
        if self._down_since is not None:
            if not await self._chat.is_up():
                return LOOK_AGAIN
            async with self._database.transaction() as tx:
                await duels.extend_deadlines(
                    tx, self._world.now(), self._world.now() - self._down_since, GRACE
                )
                await meta.put(tx, LAST_AWAKE, str(self._world.now()))
            self._down_since = None
        if self._world.now() >= self._next_chores:
            self._next_chores = self._world.now() + CHORES_EVERY
            await self._note_awake()
            await self._chores()
        async with self._database.transaction() as tx:
            soonest = await duels.soonest(tx, BATCH)
        now = self._world.now()
        if not (due := [duel_id for duel_id, due_at in soonest if due_at <= now]):
            return min([self._next_chores, *(due_at for _, due_at in soonest[:1])]) - now
        if not await self._chat.is_up():
            self._down_since = now
            return LOOK_AGAIN
        for duel_id in due:
            if self._down_since is None:
                await self._on_due(duel_id)
        return 0

    async def _note_awake(self) -> None:
        async with self._database.transaction() as tx:
            await meta.put(tx, LAST_AWAKE, str(self._world.now()))
