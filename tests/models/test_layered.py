"""The layout in which requests share passes, on a small random model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Engine, Settings
from engine.models.language import LanguageModel
from engine.models.runtime.onnx.checkpoint import Checkpoint
from engine.models.runtime.recipes import Recipe
from tests.models import tiny

SMOLLM3 = {
    "model_type": "smollm3",
    "no_rope_layers": [1, 0],
    "rope_theta": None,
    "rope_parameters": {"rope_type": "default", "rope_theta": 500},
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return tiny.save(tmp_path_factory.mktemp("layered") / "model", shards=2, **SMOLLM3)


@pytest.fixture(scope="module")
def models(source):
    resources = Engine(Settings(cache_dir=source.parent / "cache", models={"threads": 2})).resources
    return {recipe: LanguageModel(resources, str(source), recipe) for recipe in Recipe}


@pytest.mark.parametrize(
    ("recipe", "most"), [(Recipe.FUSED, 0.01), (Recipe.LAYERED, 0.01), (Recipe.LAYERED_4_BITS, 0.2)]
)
def test_a_sharded_model_with_a_layer_that_has_no_rope_matches_full_precision(source, models, recipe, most):
    model, tokens = models[recipe], list(range(1, 30))
    exact = tiny.exact_log_probs(Checkpoint(source), [0, *tokens])[10:]
    (end,) = model.extend([(model.prefill(tokens[:9]), tokens[9:])])
    assert (np.exp(exact) * (exact - model.log_probs(model.trail(end, 20)))).sum(axis=1).mean() < most


@settings(max_examples=25)
@given(st.lists(st.lists(st.integers(1, 49), min_size=2, max_size=20), min_size=2, max_size=6))
def test_sharing_a_pass_changes_no_bit(models, texts):
    (model,) = (each for each in models.values() if each.shares_passes)

    def read(texts):
        plans = [model.plan([(model.prefill(text[:1]), text[1:])]) for text in texts]
        model.run([segment for _, segments in plans for segment in segments])
        return model.log_probs([end for (end,), _ in plans])

    assert np.array_equal(read(texts), np.vstack([read([text]) for text in texts]))
