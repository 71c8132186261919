"""`frostline doctor --telegram` against the fake."""

import pytest
from click.testing import CliRunner

from bot.fronts.cli import main
from tests.telegram.fake_api import TOKEN


@pytest.fixture
def doctor(api, config, monkeypatch):
    monkeypatch.setattr("bot.core.logs.configure_logging", lambda *_, **__: None)
    variables = {"TELEGRAM_BOT_TOKEN": TOKEN, "FROSTLINE_TELEGRAM__API_URL": api.url}
    variables["FROSTLINE_TELEGRAM__PACING"] = "false"

    def run(*arguments, **more):
        done = CliRunner().invoke(main, ["doctor", "--telegram", *arguments], env=variables | more)
        assert TOKEN not in done.output
        return done.exit_code, [line for line in done.output.splitlines() if not line.startswith("ok")]

    return run


def test_all_holds_and_nothing_is_left_behind_or_lost(api, ann, doctor):
    ann.say("/start")
    assert doctor(FROSTLINE_TELEGRAM__OWNERS="1") == (0, [])
    assert (len(api.drawn[1]), api.chats[1], len(api.unconfirmed)) == (10, {}, 1)


def test_each_feature_that_fails_is_named(api, ann, doctor, tmp_path):
    ann.say("/start")
    api.fail("sendRichMessage", 404)
    api.fail("documents/file1", 404)
    assert doctor("--chat", "1") == (
        1,
        ["FAIL  rich message: Telegram said: Not Found", "FAIL  file: Telegram said: Not found"],
    )


def test_it_says_what_it_needs(doctor):
    assert "--chat" in doctor()[1][0]
    assert "Send the bot /start first" in doctor("--chat", "9")[1][-1]
    assert "rejected the token" in doctor("--chat", "9", TELEGRAM_BOT_TOKEN="1:wrong")[1][-1]
