"""Every built-in command's declared examples."""

import pytest

from bot.contract.examples import check_example
from bot.core.registry import Registry

EXAMPLES = [
    pytest.param(spec, typed, id=f"/{spec.name} {typed}")
    for spec in Registry.with_built_ins({}).specs()
    for typed in spec.examples
]


@pytest.mark.parametrize(("spec", "typed"), EXAMPLES)
def test_example(chat, spec, typed):
    reply = chat.say(f"/{spec.name} {typed}")
    assert reply.text.strip()
    check_example(spec, typed, reply)
