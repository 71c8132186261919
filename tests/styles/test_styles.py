import signal
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from engine import Engine, File, InputError, Style, UnavailableError, Work
from engine.errors import TooLargeError
from engine.ngram import archive
from engine.styles import cache
from engine.styles.cache import open_style
from engine.styles.store import StyleStore
from tests.corpus.mirror import engine_in
from tests.corpus.test_reading import zipped
from tests.races import vanish_when_listed


@pytest.fixture
def engine(tmp_path):
    return engine_in(tmp_path, styles={"per_user": 2, "max_upload_mb": 1})


def text(content):
    return [File(name="a.txt", data=content.encode())]


def after(engine, style, written="we like"):
    model = open_style(engine.resources, style).model
    return model.cased(model.top(model.context(written), 1)[0][0])


def stored(tmp_path):
    return b"".join(path.read_bytes() for path in (tmp_path / "data").rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("name", "lesson", "written", "expected"),
    [
        ("Español", "Vivo en una región fría. Él vive en España.", "en una", "región"),
        ("РУССКИЙ", "Мы едем в Москву. Они едут домой.", "едем в", "Москву"),
        ("हिन्दी", "मुझे चाय पसंद है", "मुझे चाय", "पसंद"),
    ],
)
def test_any_script(engine, name, lesson, written, expected):
    engine.train(name, text(lesson))
    assert after(engine, name.lower(), written) == expected


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".a", "two words", "x" * 33, "a\0", "News", "default"])
def test_bad_names_are_refused(engine, tmp_path, name):
    with pytest.raises(InputError):
        engine.train(name, text("we like tea"), "ann")
    assert not stored(tmp_path)


def test_private_styles_are_their_owners_alone(engine):
    engine.train("diary", text("we like tea"), "ann")
    assert after(engine, Style("diary", "ann")) == "tea"
    for other in ("bob", None, "", "../ann"):
        assert "diary" not in [info.name for info in engine.styles(other)]
        with pytest.raises(InputError, match="no style"):
            open_style(engine.resources, Style("diary", other))
        assert open_style(engine.resources, Style("diary", other, optional=True)).name == "chat"
        assert engine.delete_styles(other, "diary") == []
    engine.train("diary", text("we like jam"))
    assert [after(engine, Style("diary", owner)) for owner in ("ann", "bob")] == ["tea", "jam"]


def test_quotas_hold_under_simultaneous_requests(engine):
    def attempt(name):
        with suppress(InputError):
            return engine.train(name, text("we like tea"), "ann").name

    with ThreadPoolExecutor(4) as pool:
        made = list(filter(None, pool.map(attempt, "abcd")))
    assert len(made) == 2
    assert engine.train(made[0], text("we like jam"), "ann").replaced


def test_an_owners_size_limit_covers_zips(engine):
    large = "word " * 300_000
    for sources in (text(large), [File(name="a.zip", data=zipped({"a.txt": large}))]):
        with pytest.raises(TooLargeError, match="1 MB"):
            engine.train("big", sources, "ann")


def test_deleting_erases_from_disk_and_memory(engine, tmp_path):
    for name in ("one", "two"):
        engine.train(name, text("we like marmalade"), "ann")
    style = open_style(engine.resources, Style("one", "ann"))
    traces = [
        weakref.ref(style.derived(lambda style: set(style.text().splitlines()))),
        weakref.ref(style.model.counts),
    ]
    del style
    assert engine.delete_styles("ann", "ONE") == ["one"]
    assert [trace() for trace in traces] == [None, None]
    assert engine.delete_styles("ann") == ["two"]
    assert not stored(tmp_path)
    assert not list(tmp_path.glob("data/styles/private/*"))


def test_another_engine_notices_retraining_and_identity_follows_content(engine, tmp_path):
    identities = []
    for word in ("tea", "jam", "tea"):
        engine_in(tmp_path).train("mine", text(f"we like {word}"))
        assert after(engine, "mine") == word
        identities.append(open_style(engine.resources, "mine").identity)
    assert identities[0] == identities[2] != identities[1]


def test_few_styles_stay_open(engine, monkeypatch):
    monkeypatch.setattr(cache, "MAX_OPEN", 2)
    first = open_style(engine.resources, "blogs")
    assert open_style(engine.resources, "blogs") is first
    for name in ("news", "twitter"):
        open_style(engine.resources, name)
    assert open_style(engine.resources, "blogs") is not first


@pytest.mark.parametrize("step", ["Reading", "Counting n-grams", "Saving"])
def test_an_interruption_leaves_the_old_style(engine, tmp_path, step):
    def interrupt(progress):
        if progress.label == step:
            raise KeyboardInterrupt

    engine.train("mine", text("we like tea"))
    before = stored(tmp_path)
    with pytest.raises(KeyboardInterrupt), Work(interrupt):
        engine.train("mine", text("we like jam"))
    assert stored(tmp_path) == before


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_kill_leaves_the_old_style_and_no_lock(config):
    engine = Engine(config)
    engine.train("mine", text("we like tea"))
    script = """
import os, signal
from bot.core.config import Config
from engine import Engine, File, Work
with Work(lambda step: step.label == "Saving" and os.kill(os.getpid(), signal.SIGKILL)):
    Engine(Config()).train("mine", [File(name="a.txt", data=b"we like jam")])
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert after(engine, "mine") == "tea"
    engine.train("mine", text("we like figs"))
    assert after(engine, "mine") == "figs"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data[:200],
        lambda data: data.replace(b"tea", b"tee"),
    ],
)
def test_damage_gets_a_clear_error_and_can_be_mended(engine, damage):
    engine.train("mine", text("we like tea"))
    [path] = StyleStore(engine.settings).files()
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(UnavailableError, match="“mine” is damaged"):
        open_style(engine.resources, "mine")
    engine.train("mine", text("we like jam"))
    assert after(engine, "mine") == "jam"


def test_a_newer_format_is_refused(engine, monkeypatch):
    engine.train("mine", text("we like tea"))
    monkeypatch.setattr(archive, "VERSION", 0)
    with pytest.raises(UnavailableError, match="newer Frostline"):
        open_style(engine.resources, "mine")


def test_a_damaged_built_in_style_is_built_again(engine, tmp_path):
    expected = after(engine_in(tmp_path), "blogs", "one of")
    [path] = tmp_path.glob("cache/styles/*/*.style")
    path.unlink()
    path.write_bytes(b"torn")
    assert after(engine, "blogs", "one of") == expected


def test_passages_start_lines_and_repeat(engine):
    for name in ("blogs", "twitter", "frost"):
        style = open_style(engine.resources, name)
        passages = style.passages(5, words=30)
        assert passages == style.passages(5, words=30)
        assert all(
            f"\n{passage}" in f"\n{style.text()}" and len(passage.split()) <= 46 for passage in passages
        )


def test_statistics(engine):
    engine.train("mine", text("The cat sat. The cat ran, Dr. Lee said.\n\nThe end"))
    found = engine.stats("mine", pictures=False)
    assert (found.bytes, found.lines, found.sentences, found.estimated) == (49, 2, 3, False)
    assert [(gram.total, gram.distinct) for gram in found.grams] == [(11, 8), (6, 5), (2, 2)]
    assert (found.grams[0].cover_half, found.grams[0].cover_most) == (3, 7)
    assert [gram.commonest[0] for gram in found.grams] == [("the", 3), ("the cat", 2), ("the cat ran", 1)]


def test_a_style_of_one_word_has_pictures(engine):
    engine.train("mine", text("word"))
    assert [picture.data[:4] for picture in engine.stats("mine").pictures] == [b"\x89PNG"] * 2


def test_a_query_imports_nothing_heavy(config):
    script = """
import sys
from bot.core.config import Config
from engine import Engine
from engine.styles.cache import open_style
assert open_style(Engine(Config()).resources).model.top(["of"], 3)
assert not {"numba", "nltk", "matplotlib", "requests"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("walk", [StyleStore.files, lambda styles: styles.names("ann")])
def test_a_folder_may_vanish_as_it_is_listed(engine, monkeypatch, walk):
    engine.train("mine", text("we like tea"), "ann")
    styles = StyleStore(engine.settings)
    vanish_when_listed(styles.path("mine", "ann").parent, monkeypatch)
    assert walk(styles) == []
