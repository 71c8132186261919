"""Every built-in command's declared examples."""

import pytest

from bot.core.registry import Registry

EXAMPLES = [
    (f"/{spec.name} {typed}", expected)
    for spec in Registry.with_built_ins({}).specs()
    for typed, expected in spec.examples.items()
]


@pytest.mark.parametrize(("line", "expected"), EXAMPLES)
def test_example(chat, line, expected):
    text = chat.say(line).text
    assert text.strip()
    assert expected in (None, text)
