"""How fast the real process answers clicks. docs/performance.md explains each figure."""

import argparse
import asyncio
import gc
import json
import os
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from simcord.http.router import dispatch

from tests.support.loopback import DEFERRED_UPDATE, UPDATE, Answer, Loopback
from tests.support.process import Pair, Process

RULESETS = ("ftd", "ringward", "kos", "suikoden")
DISCORD_CALLS_PER_SECOND = 50
SETTLE = 0.02
"""Seconds between the clicks that are timed one at a time, for the last one's cards to go out."""

Figures = dict[str, float]


@dataclass
class Arena:
    """A bot, and the pairs who play on it."""

    bot: Process
    pairs: list[Pair] = field(default_factory=list)
    random: Random = field(default_factory=lambda: Random(1))
    clicks: int = 0

    async def seat(self, total: int) -> None:
        while len(self.pairs) < total:
            self.pairs.append(Pair(self.bot.server, RULESETS[len(self.pairs) % len(RULESETS)]))
            await self.ready(self.pairs[-1])

    async def ready(self, pair: Pair) -> None:
        if pair.latest() is None or await pair.decision() is None:
            await pair.begin()
            self.clicks += 1
            await pair.decision()

    async def click(self, pair: Pair, prefer: str = "Attack") -> Answer:
        await self.ready(pair)
        answer = await pair.move(self.random, prefer)
        assert answer.kind in (UPDATE, DEFERRED_UPDATE), answer
        self.clicks += 1
        return answer

    async def click_next(self) -> Answer:
        pair = self.random.choice(self.pairs)
        if pair.is_over:
            await self.ready(pair)
            await asyncio.sleep(SETTLE)
        return await self.click(pair)

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.bot.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024


@asynccontextmanager
async def running(module: tuple[str, ...] = ("bot.cli", "run")) -> AsyncIterator[Process]:
    with TemporaryDirectory() as folder:
        unlimited = {"DUELKEEPER_LIMITS__DUELS_PER_TEN_MINUTES": "1000000"}
        async with Loopback() as server, Process(server, folder, module, **unlimited) as bot:
            yield bot


async def medians(times: int, *clicks: Callable[[], Awaitable[Answer]]) -> list[float]:
    """In milliseconds. The kinds take turns, so that a noisy moment falls on all of them alike."""
    seconds: list[list[float]] = [[] for _ in clicks]
    for _ in range(times):
        for click, taken in zip(clicks, seconds, strict=True):
            await asyncio.sleep(SETTLE)
            taken.append((await click()).seconds)
    return [1_000 * median(taken) for taken in seconds]


async def against_floor(arena: Arena, times: int) -> Figures:
    async with running(("benchmarks.floor",)) as floor:
        server = floor.server
        user, channel = server.add_member("Ada"), server.add_channel()
        dispatch(server.backend, "POST", f"/channels/{channel}/messages", json={"content": "Click"})
        (card,) = server.messages(channel)
        await arena.seat(8)
        ours, least = await medians(times, arena.click_next, lambda: server.click(user, card, "click"))
    return {"median_ms": ours, "floor_median_ms": least, "ratio_to_floor": ours / least}


async def calls_per_click(arena: Arena, duels_each: int) -> Figures:
    """Whole duels, as many of each ruleset, from the challenge to the closing card."""
    server, in_turn = arena.bot.server, []
    await asyncio.sleep(0.2)
    calls, answers, clicks = server.calls.total(), len(server.backend.interactions), arena.clicks
    for ruleset in RULESETS * duels_each:
        pair = Pair(server, ruleset)
        await arena.ready(pair)
        while await pair.decision():
            card, before = pair.latest(), pair.calls
            await arena.click(pair)
            await asyncio.sleep(SETTLE)
            if ruleset == "ftd" and pair.latest() is card and card.components:
                in_turn.append(pair.calls - before)
    calls, clicks = server.calls.total() - calls, arena.clicks - clicks
    limited = (calls - (len(server.backend.interactions) - answers)) / clicks
    return {
        "discord_calls_per_click": calls / clicks,
        "calls_inside_an_ftd_turn": max(in_turn),
        "rate_limited_calls_per_click": limited,
        "clicks_per_second_that_discord_allows": DISCORD_CALLS_PER_SECOND / limited,
    }


def stolen_seconds() -> float:
    """Processor time that a virtual machine's host has given to others. It shows when a run was disturbed."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


async def at_rate(arena: Arena, rate: int, total: int) -> Figures:
    """Clicks leave on a fixed schedule, whether or not the earlier ones have been answered."""
    await arena.seat(rate)
    idle: asyncio.Queue[Pair] = asyncio.Queue()
    for pair in arena.pairs[:rate]:
        await arena.ready(pair)
        idle.put_nowait(pair)
    seconds, start, stolen = [], time.perf_counter(), stolen_seconds()

    async def click(due: float) -> None:
        pair = await idle.get()
        late = time.perf_counter() - due
        seconds.append(max(0, late) + (await arena.click(pair)).seconds)
        await arena.ready(pair)
        idle.put_nowait(pair)

    async with asyncio.TaskGroup() as clicks:
        for due in (start + number / rate for number in range(total)):
            await asyncio.sleep(due - time.perf_counter())
            clicks.create_task(click(due))
    taken = time.perf_counter() - start
    return {
        "clicks_per_second": total / taken,
        "p99_ms": 1_000 * quantiles(seconds, n=100)[-1],
        "cores_stolen_meanwhile": (stolen_seconds() - stolen) / taken,
    }


async def burst(arena: Arena, size: int) -> Figures:
    await arena.seat(size)
    for pair in arena.pairs:
        await arena.ready(pair)
    await asyncio.sleep(0.5)
    answers = await asyncio.gather(*map(arena.click, arena.pairs))
    deferred = sum(answer.kind == DEFERRED_UPDATE for answer in answers)
    return {"burst_slowest_ms": 1_000 * max(answer.seconds for answer in answers), "burst_deferred": deferred}


async def memory(arena: Arena, clicks: int) -> Figures:
    figures = {}
    for quarter in range(1, 5):
        await at_rate(arena, 100, clicks // 4)
        figures[f"mb_after_{quarter * clicks // 4}_clicks"] = arena.megabytes()
    return figures


async def with_odds(arena: Arena) -> Figures:
    server, pair = arena.bot.server, Pair(arena.bot.server, "ftd")
    start = time.perf_counter()

    async def odds() -> float:
        await server.slash(pair.a, pair.channel, "duel odds", ruleset="ftd")
        stored = server.backend.messages[pair.channel]
        embed = await pair.until(
            lambda: next((each.embeds[0] for each in stored.values() if each.embeds), None)
        )
        assert embed["footer"]["text"].startswith("2,000 duels"), embed
        return time.perf_counter() - start

    taken, (ours,) = await asyncio.gather(odds(), medians(60, arena.click_next))
    return {"odds_2000_ftd_duels_s": taken, "median_ms_during_odds": ours}


def add_idle_duels(bot: Process, total: int) -> None:
    """Copies of the open duels, logs and members included, under other ids."""
    originals = bot.sql("SELECT count(*) FROM duels")[0][0]
    counting = f"SELECT 1 UNION ALL SELECT k + 1 FROM n LIMIT {total // originals}"
    copies = f"(WITH RECURSIVE n(k) AS ({counting}) SELECT k FROM n)"
    for table, shifted in {
        "duels": ("id", "channel_id", "number"),
        "duel_log": ("duel_id",),
        "members": ("duel_id", "user_id", "number"),
    }.items():
        names = [name for _, name, *_ in bot.sql(f"PRAGMA table_info({table})")]
        columns = ", ".join(f"{name} + k * 1000" if name in shifted else name for name in names)
        bot.sql(f"INSERT INTO {table} SELECT {columns} FROM {table}, {copies}")
    bot.sql("PRAGMA wal_checkpoint(TRUNCATE)")


async def by_open_duels(times: int) -> Figures:
    async with running() as small, running() as large:
        arenas = Arena(small), Arena(large)
        for arena, total in zip(arenas, (1_000, 10_000), strict=True):
            await arena.seat(8)
            await asyncio.sleep(0.2)
            add_idle_duels(arena.bot, total)
        few, many = await medians(times, *(arena.click_next for arena in arenas))
        return {"ratio_10000_to_1000_duels": many / few, "mb_with_10000_duels": arenas[1].megabytes()}


async def by_round(arena: Arena) -> Figures:
    """Duels in which nobody is hurt, so that they last."""
    stall, rounds = "End turn|Defend", {}
    for round_number in (10, 100):
        rounds[round_number] = [Pair(arena.bot.server, ruleset) for ruleset in ("ftd", "suikoden") * 8]
        for pair in rounds[round_number]:
            for _ in range(2 * (round_number - 3)):
                await arena.click(pair, stall)
    turns = {number: iter(pairs * 12) for number, pairs in rounds.items()}
    early, late = await medians(
        16 * 12, *(lambda n=number: arena.click(next(turns[n]), stall) for number in rounds)
    )
    return {"ratio_round_100_to_10": late / early}


async def measure(quick: bool, report: Callable[[Figures], None]) -> None:
    async with running() as bot:
        arena = Arena(bot)
        report(await against_floor(arena, 150 if quick else 600))
        report(await calls_per_click(arena, 2 if quick else 10))
        report(await at_rate(arena, 100, 500 if quick else 3_000))
        if quick:
            return
        report(await with_odds(arena))
        report(await by_round(arena))
        report(await memory(arena, 20_000))
        report(await burst(arena, 500))
        report({"mb_after_burst": arena.megabytes()})
    report(await by_open_duels(600))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only latency, calls and the sustained rate")
    parser.add_argument("--json", action="store_true", help="end with one line of JSON")
    arguments, figures = parser.parse_args(), {}

    def report(found: Figures) -> None:
        for name, value in found.items():
            figures[name] = round(value, 2)
            print(f"{name:40}{value:10.2f}", file=sys.stderr if arguments.json else sys.stdout, flush=True)

    # The simulated Discord keeps every message, and its collections would be timed as the bot's.
    gc.disable()
    asyncio.run(measure(arguments.quick, report))
    if arguments.json:
        print(json.dumps(figures))


if __name__ == "__main__":
    main()
