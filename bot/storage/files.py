"""The database as a file: who holds it, which version it is, and copies of it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from itertools import count
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import URL, create_engine
from sqlalchemy.exc import DBAPIError

from engine.errors import Refused

IS_A_COPY = "is_a_copy"
"""Marks a backup, so that a bot started on it knows that its dice seeds may have been revealed."""

OWNER_ONLY = 0o600
MIGRATIONS = str(files("migrations"))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(f"{path} cannot be used: {error.strerror}.") from None
    except (sqlite3.Error, DBAPIError) as error:
        raise Refused(f"{path} cannot be used: {getattr(error, 'orig', error)}.") from None


def claim(path: Path) -> BaseFileLock:
    """Hold the file against a second bot. The system lets go if this process dies."""
    lock = FileLock(f"{path.resolve()}.lock", mode=OWNER_ONLY, thread_local=False)
    with _explained(path):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise Refused(f"Another Duelkeeper is using {path}. Stop it first.") from None
    return lock


def _alembic() -> Config:
    config = Config()
    config.set_main_option("script_location", MIGRATIONS.replace("%", "%%"))
    return config


def _existing(path: Path) -> closing[sqlite3.Connection]:
    if not path.is_file():
        raise Refused(f"There is no database at {path}.")
    return closing(sqlite3.connect(path))


def version_of(path: Path) -> str | None:
    """The file's schema revision, or None if it is empty. Refuses a newer or a foreign database."""
    with _explained(path), _existing(path) as database:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        if not tables:
            return None
        if not {"alembic_version", "duels"} <= tables:
            raise Refused(f"{path} is not a Duelkeeper database.")
        (revision,) = database.execute("SELECT max(version_num) FROM alembic_version").fetchone()
    if revision not in {known.revision for known in ScriptDirectory.from_config(_alembic()).walk_revisions()}:
        raise Refused(f"{path} was written by a newer Duelkeeper. Upgrade, or restore an older backup.")
    return str(revision)


def migrate(path: Path) -> None:
    with _explained(path):
        if not path.exists():
            path.touch(OWNER_ONLY)
        version, config = version_of(path), _alembic()
        path.chmod(OWNER_ONLY)
        if version == ScriptDirectory.from_config(config).get_current_head():
            return
        if version:
            back_up(path, path.with_name(f"{path.name}.before-upgrade-from-{version}"))
        # Foreign keys stay off here: with them on, rebuilding a table deletes the rows that point to it.
        engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"isolation_level": None}
        )
        try:
            with engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
                if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise Refused(f"Upgrading {path} would lose rows, so it was left as it was.")
        finally:
            engine.dispose()


def check_integrity(path: Path) -> None:
    with _explained(path), _existing(path) as database:
        if database.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise Refused(f"{path} is damaged. Restore a backup.")


def back_up(path: Path, target: Path) -> None:
    """Safe while the bot runs. The target appears only once it is whole."""
    if version_of(path) is None:
        raise Refused(f"{path} is empty.")
    partial = target.with_name(f"{target.name}.partial")
    with _explained(target):
        partial.unlink(missing_ok=True)
        partial.touch(OWNER_ONLY)
        try:
            _copy(path, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def restore(backup: Path, path: Path) -> Path | None:
    """Replace the database with a backup. Returns where the replaced one was put, if there was one."""
    if version_of(backup) is None or backup.resolve() == path.resolve():
        raise Refused(f"{backup} is not a backup.")
    check_integrity(backup)
    kept = next(
        name for n in count(1) if not (name := path.with_name(f"{path.name}.before-restore-{n}")).exists()
    )
    incoming = path.with_name(f"{path.name}.incoming")
    lock = claim(path)
    try:
        back_up(backup, incoming)
        with _explained(path):
            had_one = path.exists()
            # The log files go with the old database: beside the new one they would corrupt it.
            for suffix in ("", "-wal", "-shm") if had_one else ("-wal", "-shm"):
                if (part := Path(f"{path}{suffix}")).exists():
                    part.replace(f"{kept}{suffix}")
            incoming.replace(path)
        return kept if had_one else None
    finally:
        lock.release()


def _copy(path: Path, target: Path) -> None:
    with _existing(path) as source, closing(sqlite3.connect(target, isolation_level=None)) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
        copy.execute("INSERT OR REPLACE INTO meta VALUES (?, 'yes')", (IS_A_COPY,))
