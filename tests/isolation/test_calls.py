import inspect
import socket
from collections.abc import Sequence
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import JsonValue, TypeAdapter

from bot.contract.context import Account, Storage
from bot.core.errors import BusyError
from engine import File, InputError, Progress, Style, Work, work
from engine.api import OPERATIONS
from engine.errors import TooLargeError
from engine.rpc.calls import RelayedWork, RemoteError, Signature, await_outcome, outcome, pack, reader, unpack
from engine.rpc.channel import Channel

METHODS = {
    name: member for kind in (Storage, Account) for name, member in vars(kind).items() if name[0] != "_"
}
del METHODS["update"]  # It runs in the plugin's own process, over `get` and `swap`.
FUNCTIONS = {name: operation.function for name, operation in OPERATIONS.items()} | METHODS


def across(call):
    """The call's outcome, after a trip through JSON."""
    messages = []
    with RelayedWork(messages.append, watched=True):
        messages.append(outcome(call))
    return await_outcome(map(unpack, messages).__next__)


def fail(error):
    raise error


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_call_that_can_cross_a_process_is_typed_as_json(name):
    signature = Signature(FUNCTIONS[name])
    parameters = list(inspect.signature(FUNCTIONS[name]).parameters.values())[1:]
    assert all(one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY) for one in parameters)
    for key in [*(one.name for one in parameters), "return"]:
        hint = signature.hints[key]
        assert TypeAdapter(hint).json_schema() or hint is JsonValue, f"`{key}` could be anything"


@given(
    st.one_of(
        st.tuples(st.just(Style | str | None), st.none() | st.text() | st.builds(Style)),
        st.tuples(
            st.just(Sequence[File | Path]),
            st.lists(st.builds(File, name=st.text(), data=st.binary()) | st.just(Path("/a/b.txt"))),
        ),
        st.tuples(
            st.just(list[tuple[str, float]]), st.lists(st.tuples(st.text(), st.floats(allow_nan=False)))
        ),
        st.tuples(st.just(bytes), st.binary()),
    )
)
def test_values_come_back_as_they_went(case):
    hint, value = case
    assert reader(hint)(across(lambda: value)) == value


@given(st.lists(st.text(), max_size=5))
def test_a_channel_keeps_messages_apart(texts):
    near, far = socket.socketpair()
    with near, far:
        for text in texts:
            Channel(near).send(pack("text", text))
        channel = Channel(far)
        assert [channel.receive() for _ in texts] == [("text", text) for text in texts]


@pytest.mark.parametrize("error", [TooLargeError("Too long."), BusyError()])
def test_an_error_keeps_its_class_and_message(error):
    with pytest.raises(type(error)) as caught:
        across(lambda: fail(error))
    assert (type(caught.value), str(caught.value)) == (type(error), str(error))


def test_an_error_of_a_class_that_we_lack_becomes_its_nearest_base():
    message = ("error", [["elsewhere.NoRhymeError", "engine.errors.InputError"], "No rhyme."])
    with pytest.raises(InputError, match="No rhyme"):
        await_outcome(lambda: message)


def test_a_crash_brings_its_traceback():
    with pytest.raises(RemoteError, match=r"(?s)in fail.*KeyError: 7"):
        across(lambda: fail(KeyError(7)))


def test_progress_reaches_the_listener():
    seen = []
    with Work(seen.append):
        across(lambda: work.report("Reading", 1, 2, "so far"))
    assert seen == [Progress("Reading", 1, 2, "so far")]


def test_a_load_that_the_other_side_never_ended_stops_counting():
    with Work() as mine:
        across(lambda: work.current().begin_loading())
    assert 0 < mine.loading_seconds == mine.loading_seconds
