"""Every built-in command's declared examples."""

import pytest

from bot.contract.examples import check_example
from bot.core.isolation.harness import open_bot
from bot.core.registry import Registry

EXAMPLES = [
    pytest.param(spec, typed, id=f"/{spec.name} {typed}")
    for spec in Registry.with_built_ins({}).specs()
    for typed in spec.examples
]


@pytest.mark.parametrize(("spec", "typed"), EXAMPLES)
def test_example(config, engine, spec, typed):
    with open_bot(config, engine) as chat:
        reply = chat.say(f"/{spec.name} {typed}")
    assert spec.examples[typed] or typed in spec.example_patterns, "The example must say what to expect."
    check_example(spec, typed, reply)
