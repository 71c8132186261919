import pytest

from bot.core.config import Config, default_config_text, keys_of, load_config
from bot.core.config_file import ConfigError, read_config
from tests.conftest import ROOT


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "settings.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(path)

    return load


def test_the_shipped_file_shows_every_key_with_its_default(load, monkeypatch):
    for name in ("MODELS__LANGUAGE", "MODELS__THREADS", "CORPORA__MIRROR", "TELEGRAM__API_URL"):
        monkeypatch.delenv(f"FROSTLINE_{name}", raising=False)
    assert load(default_config_text()) == Config()
    shown = read_config(ROOT / "config.yaml")
    keys = {*shown, *(f"{section}.{key}" for section in shown for key in shown[section])}
    assert set(keys_of(Config)) - keys == {"data_dir", "cache_dir", "telegram.webhook_secret"}


def test_the_environment_wins_key_by_key(load, monkeypatch):
    monkeypatch.setenv("FROSTLINE_SERVER__PORT", "9001")
    monkeypatch.setenv("FROSTLINE_MODELS__LANGUAGE", "none")
    config = load("server: {port: 1, max_body_mb: 7}")
    assert (config.server.port, config.server.max_body_mb, config.models.language) == (9001, 7, None)


@pytest.mark.parametrize("word", ["none", "None", "off", "no", "false", "null"])
def test_a_model_is_turned_off_in_any_usual_word(load, word):
    assert load(f"models: {{masked: {word}}}").models.masked is None


@pytest.mark.parametrize(("value", "ids"), [("7", [7]), ("7,8", [7, 8]), ("[7, 8]", [7, 8])])
def test_a_list_can_be_given_in_a_variable(monkeypatch, value, ids):
    monkeypatch.setenv("FROSTLINE_TELEGRAM__ALLOWED_USERS", value)
    assert Config().telegram.allowed_users == ids


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffstyles:\r\n  default: news\r\n",
        "styles:\n  default: news\n".encode("utf-16"),
        "styles:\n  default: “news”\n",
        "Styles:\n  default: news\n",
        "---\nserver:\n  # port: 1\n\nstyles:\n    default:   news   # mine\n",
    ],
)
def test_a_file_as_people_save_it(load, content):
    assert load(content).styles.default == "news"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("server:\n  prot: 1", "no key `server.prot`. Did you mean `server.port`?"),
        ("server:\n  PORT_NO: 1", "Did you mean `server.port`?"),
        ("server:\n  port: many", "`server.port` should be a valid integer"),
        (
            "predict:\n  method: magic",
            "`predict.method` should be 'backoff', 'kneser-ney' or 'neural'",
        ),
        ("server:\n\tport: 1", "line 2"),
        ("telegram: {allowed_users: [1]}\ntelegram: {pacing: true}", "line 2: `telegram` is set twice"),
        ("telegram:\n  token: 123:abc", "TELEGRAM_BOT_TOKEN"),
        ("telegram:\n  webhook_url: https://bot.example.org/telegram", "FROSTLINE_TELEGRAM__WEBHOOK_SECRET"),
        ("just words", "`key: value`"),
        ("# café".encode("latin-1"), "UTF-8"),
    ],
)
def test_an_error_names_the_key_and_the_remedy(load, content, message):
    with pytest.raises(ConfigError) as caught:
        load(content)
    assert message in str(caught.value)
    assert "123:abc" not in str(caught.value)


def test_the_file_here_is_read_unless_it_is_another_programs(tmp_path, monkeypatch):
    monkeypatch.delenv("FROSTLINE_CONFIG")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "none"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text("history: {retention_days: 3}")
    assert load_config().history.retention_days == 3
    (tmp_path / "config.yaml").write_text("theme: dark")
    assert load_config() == Config()


@pytest.mark.parametrize("line", ["allowed_users:[1]", "allowed_users:\N{NO-BREAK SPACE}[1]"])
def test_a_variable_does_not_hide_a_mistyped_section(tmp_path, monkeypatch, line):
    monkeypatch.setenv("FROSTLINE_TELEGRAM__WEBHOOK_SECRET", "s")
    (tmp_path / "config.yaml").write_text(f"telegram:\n  {line}\n", encoding="utf-8")
    with pytest.raises(ConfigError, match="`telegram` must hold"):
        load_config(tmp_path / "config.yaml")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """A working folder in which the config is looked for."""
    monkeypatch.delenv("FROSTLINE_CONFIG")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "none"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("telegram:\nallowed_users: [1]", "allowed_users"),
        ("telegram.allowed_users: [1]", "telegram.allowed_users"),
        ("allowed_users: [-1]", "allowed_users"),
        ("allowed-users: [1]", "allowed-users"),
        ("bot:\n  allowed_users: [1]", "bot"),
        ("telegram:\n  allowed_users:\n  # - 1\n", "allowed_users"),
        ("telegram:\n  allowed_users: ''", "allowed_users"),
        ("telegram:\n  allowed_users: ['@ann']", "allowed_users"),
        ("plugins:\n  telegram:\n    allowed_users: [1]", "telegram"),
    ],
)
@pytest.mark.parametrize("key", ["allowed_users", "allowed_groups", "owners"])
def test_a_slip_in_restricting_access_stops_the_start(here, content, named, key):
    def for_key(text):
        return text.replace("allowed_users", key).replace("allowed-users", key.replace("_", "-"))

    (here / "config.yaml").write_text(for_key(content))
    with pytest.raises(ConfigError, match=for_key(named)):
        load_config()


@pytest.mark.parametrize(
    "content", ["alowed_groups:\n- -1", "Allowed Groups = -1", "telegram:\n  allow_group:", "allowed_groups:"]
)
def test_a_misspelt_access_key_stops_the_start(here, content):
    (here / "config.yaml").write_text(content)
    with pytest.raises(ConfigError):
        load_config()


@pytest.mark.parametrize("content", ["telegram:\n  allowed_groups: []", "owner: Ann\nallowed_hosts: [a]"])
def test_an_empty_list_or_another_programs_file_is_no_slip(here, content):
    (here / "config.yaml").write_text(content)
    assert load_config().telegram.allowed_groups == []


def test_an_open_file_here_does_not_hide_the_users_closed_one(here):
    (users := here / "none" / "frostline").mkdir(parents=True)
    (users / "config.yaml").write_text("telegram:\n  allowed_groups:\n  - -1")
    (here / "config.yaml").write_text(default_config_text())
    with pytest.raises(ConfigError, match="would be read in its place"):
        load_config()


def test_a_misnamed_file_that_restricts_access_stops_the_start(here):
    (here / "config.yml").write_text("theme: dark")
    assert load_config() == Config()
    (here / "config.yml").write_text("telegram:\n  allowed_users: [1]")
    with pytest.raises(ConfigError, match=r"Rename it config\.yaml"):
        load_config()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FROSTLINE_TELEGRAM_ALLOWED_USERS", "1"),
        ("FROSTLINE__TELEGRAM__ALLOWED_USERS", "1"),
        ("FROSTLINE_ALLOWED_USERS", "1"),
        ("FROSTLINE_TELEGRM__ALLOWED_USERS", "1"),
        ("FROSTLINE_TELEGRAM__ALLOWED_USERS", ""),
        ("TELEGRAM_ALLOWED_USERS", "1"),
        ("FROSTLINE_TELEGRAM__ALLOWED_USER", "1"),
        ("FROSTLINE_TELEGRAM__ALLOWED_USERS", " , "),
    ],
)
@pytest.mark.parametrize("kind", ["USER", "GROUP"])
def test_a_variable_that_would_restrict_nothing_stops_the_start(monkeypatch, name, value, kind):
    monkeypatch.setenv(name.replace("USER", kind), value)
    with pytest.raises(ConfigError, match=f"(?i)allowed_{kind}s"):
        load_config()
