import logging

import pytest

from tests.support.club import Club


@pytest.fixture
async def club(tmp_path, request, caplog):
    """Parametrize it indirectly with a dict of settings. A test fails if the bot logs an error."""
    club = Club(tmp_path, **getattr(request, "param", {}))
    await club.open()
    yield club
    await club.close()
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
