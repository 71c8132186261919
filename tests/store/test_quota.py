import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.store import Database, QuotaError, Users, delta
from bot.store.telegram import InteractionRow, TelegramStore
from engine.settings import StorageQuotas
from tests.store.test_database import record

LARGE = "x" * 150_000
"""Twice this makes a history row, so three fit in a megabyte."""


@pytest.fixture
async def database(tmp_path):
    async with Database.open(tmp_path / "frostline.db", StorageQuotas(user_mb=1, total_mb=5)) as database:
        yield database


async def keep_interaction(database, origin, state):
    store = TelegramStore(database, bot=1, keep_seconds=100)
    await store.finish([], InteractionRow(1, origin, "ann", None, False, None, json.dumps(state)))
    return store


async def test_one_quota_covers_a_users_tables_and_nothing_old_is_lost(database):
    users = Users(database)
    for _ in range(3):
        await record(database, LARGE)
    refused, others = await asyncio.gather(
        record(database, LARGE), record(database, LARGE, "bob"), return_exceptions=True
    )
    assert ("1 MB" in str(refused), others) == (True, None)
    with pytest.raises(QuotaError):
        await users.set_value("ann", "notes", "n", LARGE)
    await users.choose_style("ann", "news")
    assert len(await users.history("ann")) == 3
    database.check_health()
    await users.clear_history("ann")
    await users.set_value("ann", "notes", "n", LARGE)


async def test_the_running_count_agrees_with_a_recount(database):
    users = Users(database)
    for size in (900, 10, 500):
        await users.set_value("ann", "notes", "n", "é" * size)
        await users.set_value("bob", "notes", "n", size)
        await users.swap_value("cy", "notes", "n", users.value("cy", "notes", "n", None), "x" * size)
        await keep_interaction(database, 1, {"text": "x" * size})
        await record(database, "x" * size)
    await users.rename("ann", "bob")
    await users.erase_value("cy", "notes", "n")
    counted = database.lookup("SELECT * FROM usage")
    await database.recount()
    assert database.lookup("SELECT * FROM usage") == counted
    assert {owner for owner, _, _ in counted} == {"bob"}


async def fill(database):
    for user in range(20):
        await record(database, LARGE, str(user))


async def test_a_full_folder_refuses_everyone_until_someone_leaves(database):
    with pytest.raises(QuotaError, match="total_mb"):
        await fill(database)
    store = await keep_interaction(database, 1, {"text": "/forget"})
    assert store.interaction(1, 1)
    for user in range(3):
        await Users(database).forget(str(user))
    await record(database, LARGE, "newcomer")


async def test_old_buttons_make_way_for_new_ones(database):
    for origin in range(30):
        store = await keep_interaction(database, origin, {"text": "x" * 20_000})
    assert Users(database).stored_bytes("ann") <= 100_000
    assert (store.interaction(1, 0), bool(store.interaction(1, 28))) == (None, True)


async def test_a_text_is_stored_once_however_many_buttons_hold_it(database):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 10_000)))
    state = {"text": text, "buttons": [{"text": f"{text[:n]} word {text[n:]}"} for n in range(0, 9000, 450)]}
    store = await keep_interaction(database, 1, state)
    assert json.loads(store.interaction(1, 1)) == state
    assert Users(database).stored_bytes("ann") < 1.1 * len(text.encode())


PIECES = st.lists(st.sampled_from(["a" * 150, "b🙂" * 90, "c", '"\\']), max_size=5).map("".join)
KEYS = st.sampled_from(["text", "$delta", "$bases", "literal"])


@given(
    st.dictionaries(KEYS, st.recursive(PIECES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)))
)
def test_delta_encoding_loses_nothing(fields):
    document = {"user": "ann", "fields": fields}
    assert json.loads(delta.decode(delta.encode(json.dumps(document)))) == document
