import os
import shutil

import pytest

from engine import Settings, UnavailableError, cache
from engine.resources import Resources


def build(folder):
    (folder / "table").write_text("whole")


def built_in(cache_dir, build=build):
    return Resources(Settings(cache_dir=cache_dir)).built("job/table-1", build)


DAMAGE = {
    "cut short": lambda folder: (folder / "table").write_text("who"),
    "overwritten": lambda folder: (folder / "table").write_text("holes"),
    "removed": lambda folder: (folder / "table").unlink(),
    "seal torn": lambda folder: (folder / cache.SEAL).write_text("{"),
    "seal removed": lambda folder: (folder / cache.SEAL).unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_folder_is_built_again(tmp_path, damage):
    DAMAGE[damage](built_in(tmp_path))
    assert (built_in(tmp_path) / "table").read_text() == "whole"
    assert cache.is_sound(tmp_path / "job/table-1", thorough=True)


def test_a_copied_cache_is_not_built_again(tmp_path):
    built_in(tmp_path / "here")
    shutil.copytree(tmp_path / "here", tmp_path / "there", copy_function=shutil.copy)
    assert (built_in(tmp_path / "there", pytest.fail) / "table").read_text() == "whole"


def test_only_a_thorough_check_reads_a_file_older_than_its_seal(tmp_path):
    folder = built_in(tmp_path)
    DAMAGE["overwritten"](folder)
    os.utime(folder / "table", (0, 0))
    assert cache.is_sound(folder)
    assert not cache.is_sound(folder, thorough=True)


def test_a_rebuild_that_fails_says_why(tmp_path):
    DAMAGE["cut short"](built_in(tmp_path))
    with pytest.raises(UnavailableError, match=r"job/table-1 .*No such file.*`cache_dir`"):
        built_in(tmp_path, lambda folder: build(folder / "nowhere"))
