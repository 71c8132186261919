"""Every built-in command's declared examples."""

from contextlib import ExitStack

import pytest

from bot.contract.examples import check_example
from bot.core.config import Config
from bot.core.isolation.harness import open_bot
from bot.core.registry import Registry
from engine import Engine
from tests.able_writer import ANSWERS, able_writer

EXAMPLES = [
    pytest.param(spec, typed, id=f"/{spec.name} {typed}")
    for spec in Registry.with_built_ins({}).specs()
    for typed in spec.examples
]


@pytest.mark.parametrize(("spec", "typed"), EXAMPLES)
def test_example(config, engine, monkeypatch, spec, typed):
    with ExitStack() as stack:
        if any(typed.endswith(text) for text, _ in ANSWERS):
            stack.enter_context(able_writer(monkeypatch))
            engine = Engine(config := Config())
        reply = stack.enter_context(open_bot(config, engine)).say(f"/{spec.name} {typed}")
    assert spec.examples[typed] or typed in spec.example_patterns, "The example must say what to expect."
    check_example(spec, typed, reply)
