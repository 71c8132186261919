from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Engine, Settings, UnavailableError
from engine.models.language import CHUNK, LanguageModel
from engine.models.runtime.adapter import Adapter
from engine.models.runtime.onnx import llama
from engine.models.runtime.onnx.checkpoint import Checkpoint
from engine.models.runtime.onnx.shape import PROJECTIONS, Shape
from engine.models.runtime.recipes import Recipe
from engine.models.runtime.store import identity
from engine.models.runtime.turns import turn
from tests.isolation.support import eventually
from tests.models import tiny

paths = st.lists(st.integers(0, 3), max_size=6)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return tiny.save(tmp_path_factory.mktemp("tiny") / "model")


@pytest.fixture(scope="module")
def small(source):
    settings = Settings(cache_dir=source.parent / "cache", models={"language": str(source), "threads": 1})
    return Engine(settings).resources.get(LanguageModel)


@pytest.fixture(scope="module")
def real(engine):
    return engine.resources.get(LanguageModel)


def divergence(exact, ours):
    return (np.exp(exact) * (exact - ours)).sum(-1).max()


@settings(max_examples=25)
@given(
    prefix=paths,
    first=st.lists(paths, min_size=1, max_size=4),
    second=st.lists(paths, min_size=4, max_size=4),
)
def test_each_branch_of_a_tree_is_as_if_read_alone(small, source, prefix, first, second):
    root = small.prefill(prefix)
    middles = small.extend((root, tokens) for tokens in first)
    ends = small.extend(zip(middles, second, strict=False))
    for ours, one, two in zip(small.log_probs(ends), first, second, strict=False):
        assert divergence(tiny.exact_log_probs(Checkpoint(source), [0, *prefix, *one, *two])[-1], ours) < 0.01


def test_an_adapter_gives_what_merged_weights_would_and_only_where_it_is_asked_for(small, source, tmp_path):
    random, projection, factors = np.random.default_rng(0), llama.projection, {}

    def merged(checkpoint, layer, name):
        weight = projection(checkpoint, layer, name)
        if layer:
            a, b = (random.normal(0, 0.25, size) for size in ((weight.shape[1], 2), (2, len(weight))))
            factors.update(zip(Shape.factors(layer, name), (a, b), strict=True))
            weight += (a @ b).T
        return weight

    def load(folder):
        settings = Settings(cache_dir=tmp_path / folder, models={"threads": 1})
        return LanguageModel(Engine(settings).resources, str(source), Recipe.ADAPTABLE)

    def read(model, **options):
        return model.log_probs(model.extend([(model.prefill([1], **options), [2, 3])]))

    with patch.object(llama, "projection", merged):
        expected = read(load("merged"))
    assert len(factors) == 2 * len(PROJECTIONS)
    Adapter(identity(str(source)), factors).save(tmp_path / "adapter")
    adapter, model = Adapter.load(tmp_path / "adapter"), load("plain")
    assert (model.takes(adapter.model), small.takes(adapter.model)) == (True, False)
    assert divergence(expected, read(model, adapter=adapter)) < 0.01 < divergence(expected, read(model))
    assert divergence(read(small), read(model)) < 1e-6


def test_a_body_in_stages_gives_the_same_numbers(small, source, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.models.runtime.onnx.shape.MAX_STAGE_WEIGHTS", 1)
    settings = Settings(cache_dir=tmp_path, models={"language": str(source), "threads": 1})
    staged = Engine(settings).resources.get(LanguageModel)
    assert len(list(tmp_path.rglob("layers-*.onnx"))) == 2
    whole, parts = (
        model.log_probs(model.extend([(model.prefill([1]), [2, 3])])) for model in (small, staged)
    )
    assert np.array_equal(whole, parts)


def test_a_step_reads_its_branches_in_place_and_reuses_the_slots_of_dead_ones(small, source):
    (state,) = small.extend([(small.prefill([1]), [2])])
    with patch("engine.models.runtime.kv_tree._gather", side_effect=AssertionError):
        for _ in range(30):
            state = small.extend((state, [token]) for token in range(20))[3]
    assert len(state.block.arrays[0][0]) < 70
    exact = tiny.exact_log_probs(Checkpoint(source), [0, 1, 2, *[3] * 30])[-1]
    assert divergence(exact, small.log_probs([state])[0]) < 0.01


def test_branches_that_grew_apart_can_share_a_pass(small, source):
    root = small.prefill([1])
    (left,), (right,) = small.extend([(root, [2, 3])]), small.extend([(root, [4])])
    ends = small.extend([(left, [5, 6]), (right, [7]), (root, [8])])
    for end, tokens in zip(ends, ([2, 3, 5, 6], [4, 7], [8]), strict=True):
        exact = tiny.exact_log_probs(Checkpoint(source), [0, 1, *tokens])
        assert divergence(exact[-1], small.log_probs([end])[0]) < 0.01


def test_a_saved_root_goes_on_as_it_would_have(small, tmp_path):
    root = small.prefill([1, 2, 3])
    small.save(root, tmp_path)
    assert np.array_equal(small.score(root, [[4, 5]]), small.score(small.load(tmp_path), [[4, 5]]))


def test_text_longer_than_a_chunk_is_read_and_scored(small, source):
    tokens = np.random.default_rng(1).integers(0, 50, 7 * CHUNK).tolist()
    exact = tiny.exact_log_probs(Checkpoint(source), [0, *tokens])
    cut = 5 * CHUNK - 3
    (branch,) = small.extend([(small.prefill(tokens[:5]), tokens[5:9])])
    whole, start, nothing = small.score(
        small.prefill(tokens[9:cut], branch), [tokens[cut:], tokens[cut:][:2], []]
    )
    expected = exact[np.arange(cut, len(tokens)), tokens[cut:]]
    assert whole == pytest.approx(expected, abs=0.3)
    assert np.abs(whole - expected).mean() < 0.08
    assert start.tolist() == whole[:2].tolist()
    assert nothing.size == 0


def test_common_beginnings_run_once(small):
    root = small.prefill([])
    left, right, same = small.extend([(root, [1, 2, 3]), (root, [1, 2, 4]), (root, [])])
    assert left.parent is right.parent
    assert same is root
    assert [state.token for state in left.branch()] == [1, 2, 3]


def test_a_pass_takes_along_the_waiting_texts_that_fit_and_share_its_root(small, source):
    def read(root, tokens):
        with small.turn_after(root, tokens) as end:
            return small.log_probs([end])[0]

    shared, other = small.prefill([1]), small.prefill([2])
    texts = [(shared, [3, 4]), (shared, [3, 5, 6]), (shared, [7] * CHUNK), (other, [3])]
    with (
        patch.object(small._decoder, "run", wraps=small._decoder.run) as run,
        ThreadPoolExecutor(len(texts)) as users,
    ):
        with turn():
            answers = [users.submit(read, *text) for text in texts]
            eventually(lambda: len(small._waiting) == len(texts))
            small.extend([(shared, [8])])
        for (root, tokens), answer in zip(texts, answers, strict=True):
            exact = tiny.exact_log_probs(Checkpoint(source), [0, root.token, *tokens])[-1]
            assert divergence(exact, answer.result()) < 0.01
    assert sorted(len(call.args[0][0]) for call in run.call_args_list) == [1, 1 + 2 + 3, CHUNK]
    assert not small._waiting


def test_branches_of_different_roots_are_refused(small):
    with pytest.raises(ValueError, match="share a root"):
        small.extend([(small.prefill([1]), [2]), (small.prefill([2]), [2])])


def test_the_real_model_knows_english_and_repeats_itself(real):
    def after(text):
        return real.log_probs([real.prefill(real.encode(text))])[0]

    first = after("Once upon a")
    after("Something else in between")
    assert real.pieces[first.argmax()] == b" time"
    assert np.exp(first).sum() == pytest.approx(1, abs=1e-3)
    assert np.array_equal(first, after("Once upon a"))


@pytest.mark.parametrize("text", ["", "snow\n\n falls", "año, снег, 雪 ❄️", "<|endoftext|> is only text"])
def test_pieces_spell_the_text(real, text):
    tokens = real.encode(text)
    assert b"".join(real.pieces[token] for token in tokens).decode() == real.decode(tokens) == text


def test_without_a_model_the_error_names_the_setting(tmp_path):
    with pytest.raises(UnavailableError, match=r"models\.language"):
        Engine(Settings(cache_dir=tmp_path, models={"language": None})).resources.get(LanguageModel)
