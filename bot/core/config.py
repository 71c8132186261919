"""The bot's settings: the environment, over `config.yaml`, over the defaults."""

import os
import re
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from bot.contract.validation import explain
from bot.core.config_file import ConfigError, access_key_like, find_config, read_config
from engine.settings import Section, Settings

TOKEN_VARIABLE = "TELEGRAM_BOT_TOKEN"


def _as_list(value: object) -> object:
    """Takes `1`, `1, 2` and `[1, 2]` alike, since a variable holds no list."""
    if not isinstance(value, str | int | None):
        return value
    written = "" if value is None else str(value).strip()
    items = written.strip("[]").replace(",", " ").split()
    if not items and written != "[]":
        raise ValueError("it names nobody. List the numeric ids, or write [] for an empty list")
    return items


Ids = Annotated[list[int], NoDecode, BeforeValidator(_as_list)]


class Limits(Section):
    max_characters: PositiveInt = 100_000
    max_requests: PositiveInt = 256


class History(Section):
    retention_days: NonNegativeInt = 365


class Telegram(Section):
    api_url: Annotated[str, Field(pattern="^https?://")] = "https://api.telegram.org"
    owners: Ids = Field(default_factory=list)
    allowed_users: Ids = Field(default_factory=list)
    allowed_groups: Ids = Field(default_factory=list)
    requests_per_minute: NonNegativeInt = 120
    pacing: bool = True
    max_backlog: PositiveInt = 10_000
    webhook_url: Annotated[str, Field(pattern="^https?://")] | None = None
    webhook_secret: SecretStr | None = None

    @model_validator(mode="after")
    def _webhook_has_a_secret(self) -> Self:
        secret = self.webhook_secret.get_secret_value() if self.webhook_secret else ""
        letters = secret.replace("_", "0").replace("-", "0")
        if self.webhook_url and not (letters.isascii() and letters.isalnum() and len(secret) <= 256):
            raise ValueError(
                "`webhook_url` needs FROSTLINE_TELEGRAM__WEBHOOK_SECRET, 1 to 256 of A-Z, a-z, 0-9, _ and -"
            )
        return self


class Server(Section):
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8080
    public_url: Annotated[str, Field(pattern="^https://")] | None = None
    requests_per_minute: NonNegativeInt = 3000
    max_body_mb: PositiveInt = 30


class Broker(Section):
    url: SecretStr | None = None


class Logging(Section):
    level: Literal["debug", "info", "warning", "error"] = "info"
    format: Literal["auto", "text", "json"] = "auto"


class Config(Settings, BaseSettings):
    """The engine's settings and the bot's own. Keyword arguments stand for the file's content."""

    model_config = SettingsConfigDict(
        env_prefix="FROSTLINE_", env_nested_delimiter="__", env_ignore_empty=True
    )

    limits: Limits = Field(default_factory=Limits)
    history: History = Field(default_factory=History)
    telegram: Telegram = Field(default_factory=Telegram)
    server: Server = Field(default_factory=Server)
    broker: Broker = Field(default_factory=Broker)
    logging: Logging = Field(default_factory=Logging)
    plugins: dict[str, dict[str, Any]] = Field(default_factory=dict)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @property
    def database(self) -> Path:
        return self.data_dir / "frostline.db"


def load_config(path: Path | None = None) -> Config:
    """Read `path`, or else the file that `find_config` picks, and apply the environment."""
    path = path or find_config(list(keys_of(Config)))
    given = read_config(path) if path else {}
    where = f"{path} or the FROSTLINE_ variables" if path else "the FROSTLINE_ variables"
    for name, field in Config.model_fields.items():
        # A variable for any key of the section would take this value's place, and so hide the mistake.
        if field.annotation is not Path and not isinstance(given.get(name, {}), dict):
            raise ConfigError(
                f"In {path}: `{name}` must hold `key: value` lines, with a plain space after each colon."
            )
    if "token" in given.get("telegram", ()):
        raise ConfigError(f"Remove `telegram.token` from {path} and set {TOKEN_VARIABLE} instead.")
    _refuse_strays(given)
    try:
        return Config(**given)
    except ValidationError as error:
        raise ConfigError(f"In {where}: {explain(error, list(keys_of(Config)), 'key')}") from None
    except SettingsError as error:
        raise ConfigError(f"In {where}: {error}. Set one key, as in FROSTLINE_SERVER__PORT.") from None


def _refuse_strays(given: Mapping[str, Any]) -> None:
    """Stop at a setting that validation would never see, since it may have been meant to keep people out."""
    if "telegram" in given.get("plugins", {}):
        raise ConfigError("`telegram` is indented under `plugins`. Move it to the start of its line.")
    for name, value in os.environ.items():
        words = re.findall("[a-z]+", name.lower())
        if words[:1] not in (["frostline"], ["telegram"]) or "plugins" in words:
            continue
        if not (key := access_key_like("".join(words[-2:])) or access_key_like(words[-1])):
            continue
        if name.upper() != (variable := f"FROSTLINE_TELEGRAM__{key.upper()}"):
            raise ConfigError(f"The variable {name} would have no effect. Did you mean {variable}?")
        if not value and key != "owners" and not given.get("telegram", {}).get(key):
            raise ConfigError(
                f"The variable {name} names nobody. List the ids, or set it to [] for an empty list."
            )


def keys_of(section: type[BaseModel]) -> Iterator[str]:
    """Every section's and key's dotted name."""
    for name, field in section.model_fields.items():
        yield name
        if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
            yield from (f"{name}.{key}" for key in keys_of(field.annotation))


def telegram_token() -> str | None:
    """The token stays out of `Config`, so that nothing that is handed the config is handed the token."""
    return os.environ.get(TOKEN_VARIABLE, "").strip() or None


def default_config_text() -> str:
    return files("bot").joinpath("config.yaml").read_text(encoding="utf-8")
