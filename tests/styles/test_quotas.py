import random

import pytest

from engine import Engine, File, Settings
from engine.errors import TooLargeError
from engine.styles import private, training
from engine.styles.store import DRAFT, StyleStore


def test_text_that_never_repeats_makes_no_larger_a_style_than_english(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SPARE_BYTES", 0)
    noise = "".join(random.Random(0).choices([*map(chr, range(0x4E00, 0x5E00)), *"\n" * 40], k=100_000))
    engine = Engine(Settings(data_dir=tmp_path))
    engine.train("noise", [File(name="a.txt", data=noise.encode())], "ann")
    assert private.stored_bytes(engine.settings, "ann") <= 6 * len(noise.encode())
    assert private.kept_text(engine.settings, "ann", "noise").split() == noise.split()


def test_a_nearly_full_folder_takes_no_new_style_and_keeps_the_old(tmp_path):
    engine = Engine(Settings(data_dir=tmp_path, storage={"total_mb": 1}))
    engine.train("mine", [File(name="a.txt", data=b"we like tea")], "ann")
    with pytest.raises(TooLargeError, match="no room"):
        engine.train("mine", [File(name="a.txt", data=b"we like cake\n" * 12_000)], "ann")
    assert private.kept_text(engine.settings, "ann", "mine") == "we like tea\n"


def test_a_killed_trainings_draft_is_erased(tmp_path):
    engine = Engine(Settings(data_dir=tmp_path))
    engine.train("mine", [File(name="a.txt", data=b"we like tea")], "ann")
    (style,) = (store := StyleStore(engine.settings)).files()
    style.with_name(DRAFT).write_text("half of someone's diary")
    store.erase_abandoned_drafts()
    assert list(style.parent.iterdir()) == [style]


@pytest.fixture
def engine(config):
    """Its styles are in the data folder of the bot under test."""
    return Engine(config)


def test_a_style_is_replaced_only_after_a_yes(chat):
    def kept():
        return chat.say("/export style=again").files[0].data

    chat.say("/train again", File(name="a.txt", data=b"first"))
    for answer, text in [("No", b"first\n"), ("Yes, go ahead", b"second\n")]:
        assert "Replace it" in chat.say("/train Again", File(name="a.txt", data=b"second")).text
        chat.press(answer)
        assert kept() == text
