"""An unknown method name is an error, never another method."""

import pytest

from engine import InputError


@pytest.mark.parametrize("operation", ["predict", "is_half_typed", "spin", "poem", "segment"])
def test_an_unknown_method_is_refused_and_the_known_ones_are_listed(engine, operation):
    with pytest.raises(InputError, match=r"There is no method `magic`\. Use one of: \w+, "):
        getattr(engine, operation)("the snow", method="magic")
