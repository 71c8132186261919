from tests.telegram.fake_api import TOKEN, FakeTelegram


def verdicts(done):
    return {line[6:].partition(":")[0]: line for line in done.stdout.splitlines()}


def test_a_healthy_install_passes_every_check(frostline, monkeypatch):
    with FakeTelegram() as api:
        monkeypatch.setenv("FROSTLINE_TELEGRAM__API_URL", api.url)
        monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
        found = verdicts(frostline("doctor", "--prepare"))
    assert all(line.startswith("ok") for line in found.values())
    assert "knows it as @" in found["token"]
    assert "loads and runs" in found["language model"]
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


def test_every_damaged_style_is_named_by_its_path(frostline, config, monkeypatch):
    monkeypatch.setenv("FROSTLINE_MODELS__LANGUAGE", "none")
    monkeypatch.setenv("FROSTLINE_MODELS__MASKED", "none")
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
