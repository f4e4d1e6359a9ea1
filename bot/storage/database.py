"""One connection and one writer, so that inputs take effect one at a time."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, CursorResult, Executable, Table, and_, event, insert, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.storage.files import claim, migrate

_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")


class StorageFailed(Exception):
    """The transaction was not saved. The message names the cause and holds no data."""


class Tx:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection
        self.after_commit: list[Callable[[], object]] = []
        """Run once the commit is on disk, before any other transaction starts."""

    async def run(
        self, statement: Executable, values: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None
    ) -> CursorResult[*tuple[Any, ...]]:
        return await self._connection.execute(statement, values)

    async def put(self, table: Table, **values: Any) -> None:
        """Update by primary key, or insert. With one writer this needs no dialect's upsert."""
        same_row = and_(*(column == values[column.name] for column in table.primary_key))
        if not (await self.run(update(table).where(same_row).values(values))).rowcount:
            await self.run(insert(table).values(values))


class Database:
    def __init__(self, path: Path) -> None:
        """Claim the file and bring it up to date, or refuse."""
        self._claim = claim(path)
        try:
            migrate(path)
        except BaseException:
            self._claim.release()
            raise
        url = URL.create("sqlite+aiosqlite", database=str(path))
        self._engine = create_async_engine(url, pool_size=1, max_overflow=0, hide_parameters=True)
        event.listen(self._engine.sync_engine, "connect", _configure)
        self._turn = asyncio.Lock()
        self._connection: AsyncConnection | None = None

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Tx]:
        """Never nest one, and never await Discord inside one."""
        async with self._turn:
            if not self._claim.is_locked:
                raise StorageFailed("the bot is stopping")
            try:
                self._connection = self._connection or await self._engine.connect()
                tx = Tx(self._connection)
                async with self._connection.begin():
                    yield tx
            except OperationalError as error:
                code = getattr(error.orig, "sqlite_errorcode", 0)
                cause = "the disk is full" if code == sqlite3.SQLITE_FULL else str(error.orig)
                raise StorageFailed(cause) from None
            for callback in tx.after_commit:
                callback()

    async def scrub(self) -> None:
        """Empty the write-ahead log, where deleted rows would otherwise linger."""
        async with self._turn:
            if self._connection and (
                driver := (await self._connection.get_raw_connection()).driver_connection
            ):
                await driver.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")

    async def close(self) -> None:
        async with self._turn:
            if self._connection:
                await self._connection.close()
            await self._engine.dispose()
            self._claim.release()


def _configure(connection: Any, _record: Any) -> None:
    # sqlite3 then sends BEGIN IMMEDIATE with the first write, which saves every click three thread hops.
    # The reads before it are safe: the file has one writer, and that has one transaction at a time.
    connection.isolation_level = "IMMEDIATE"
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
