import shutil

import pytest

from bot.core.config import Config
from engine import cache
from engine.resources import Resources
from tests.able_writer import able_writer
from tests.isolation.support import drop_in, saying
from tests.telegram.fake_api import TOKEN, FakeTelegram


@pytest.fixture
def no_models(monkeypatch):
    monkeypatch.setenv("FROSTLINE_MODELS__LANGUAGE", "none")
    monkeypatch.setenv("FROSTLINE_MODELS__MASKED", "none")
    monkeypatch.setenv("FROSTLINE_MODELS__WRITER", "auto")


def verdicts(done):
    return {line[6:].partition(":")[0]: line for line in done.stdout.splitlines()}


def test_a_healthy_install_passes_every_check(frostline, monkeypatch):
    with FakeTelegram() as api, able_writer(monkeypatch):
        monkeypatch.setenv("FROSTLINE_TELEGRAM__API_URL", api.url)
        monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
        found = verdicts(frostline("doctor"))
    assert all(line.startswith("ok") for line in found.values())
    assert "knows it as @" in found["token"]
    assert "`models.remote` names it. It corrects" in found["writer"]
    assert "she went to the market and bought two apples" in found["writer"]


def test_preparing_runs_every_method_and_finds_a_writer_too_weak_to_correct(frostline):
    found = verdicts(frostline("doctor", "--prepare", status=1))
    assert [name for name, line in found.items() if not line.startswith("ok")] == ["writer"]
    assert "`models.writer` names it. But it did not correct" in found["writer"]
    assert "loads and runs" in found["language model"]
    assert "read and kept" in found["prompts"]
    assert "tagger" in found["segment"]


def test_each_fault_is_named_with_its_remedy(frostline, config, monkeypatch, tmp_path):
    config.data_dir.mkdir()
    config.database.write_bytes(b"ruined " * 1000)
    monkeypatch.setenv("FROSTLINE_MODELS__LANGUAGE", str(tmp_path / "no model"))
    monkeypatch.setenv("FROSTLINE_STYLES__DEFAULT", "nonesuch")
    with FakeTelegram() as api:
        monkeypatch.setenv("FROSTLINE_TELEGRAM__API_URL", api.url)
        monkeypatch.setenv("TELEGRAM_BOT_TOKEN", wrong := "7654321:not-the-token-that-it-knows")
        done = frostline("doctor", status=1)
    found = verdicts(done)
    remedies = {"token": "BotFather", "language model": "lacks", "database": "restore", "styles": "nonesuch"}
    assert all(found[name].startswith("FAIL") and remedy in found[name] for name, remedy in remedies.items())
    assert wrong not in done.stdout + done.stderr


def test_every_damaged_style_is_named_by_its_path(frostline, config, no_models):
    frostline("history")
    styles = [config.data_dir / "styles" / "private" / owner / "mine.style" for owner in ("ann", "bob")]
    for style in styles:
        style.parent.mkdir(parents=True)
        style.write_bytes(b"half a style")
    done = frostline("doctor", "--prepare", status=1)
    assert all(str(style) in done.stdout for style in styles)
    assert [name for name, line in verdicts(done).items() if line.startswith("FAIL")] == ["styles"]
    assert "intact" in verdicts(done)["database"]


def test_a_bad_config_is_the_only_finding(frostline, monkeypatch):
    monkeypatch.setenv("FROSTLINE_SERVER__PORT", "many")
    (finding,) = frostline("doctor", status=1).stdout.splitlines()
    assert "`server.port`" in finding


def test_a_plugin_that_does_not_load_is_named_with_its_cause(frostline, config, no_models):
    drop_in(config, "sound.py", saying("hello", "hi"))
    assert verdicts(frostline("doctor"))["plugins"] == "ok    plugins: sound"
    drop_in(config, "broken.py", "import nonesuch")
    done = frostline("doctor", status=1)
    assert "broken.py does not load" in verdicts(done)["plugins"]
    assert "No module named 'nonesuch'" in done.stdout
    assert not config.database.exists()


def test_pruning_erases_only_what_was_built_and_is_unused(frostline, no_models, monkeypatch, tmp_path):
    shared, own = Config().cache_dir, tmp_path / "cache"
    frostline("doctor", "--prepare")
    shutil.copytree(shared, own, ignore=shutil.ignore_patterns("models", ".*.*"))
    monkeypatch.setenv("FROSTLINE_CACHE_DIR", str(own))
    old = Resources(Config()).built("spin/words-0", lambda folder: (folder / "table").write_text("old"))
    (stranger := own / "photos" / "holiday").mkdir(parents=True)

    (old / "table").write_text("bad")
    done = frostline("doctor", "--prune", status=1)
    assert str(old) in done.stdout
    assert "Nothing was erased" in verdicts(done)["pruning"]

    (old / "table").write_text("old")
    frostline("doctor", "--prune")
    kept = cache.folders(own)
    assert old not in kept
    assert stranger.exists()
    frostline("doctor", "--prepare")
    assert cache.folders(own) == kept
