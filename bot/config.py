"""Settings, from the environment and a TOML file. The environment wins."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from bot.files import read_text
from engine.errors import Refused
from engine.fields import explain

DEFAULT_FILE = Path("config.toml")


class Limits(BaseModel):
    """Each is per member and server."""

    model_config = ConfigDict(extra="forbid")

    open_duels: int = Field(default=25, ge=1)
    open_challenges: int = Field(default=3, ge=1)
    duels_per_ten_minutes: int = Field(default=10, ge=1)
    characters: int = Field(default=100, ge=1)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DUELKEEPER_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid"
    )

    discord_token: SecretStr = Field(default=SecretStr(""), validation_alias="discord_token")
    database: Path = Path("duelkeeper.db")
    log_level: Annotated[
        Literal["DEBUG", "INFO", "WARNING", "ERROR"],
        BeforeValidator(lambda level: str(level).strip().upper()),
    ] = "INFO"
    shards: int | None = Field(default=None, ge=1)
    grace_days: int = Field(default=30, ge=0, le=365)
    privacy_url: str = Field(default="", pattern=r"^(https?://\S{1,400})?$")
    limits: Limits = Limits()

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

    def token(self) -> str:
        # People paste it with its quotes, or with the prefix from an Authorization header.
        token = self.discord_token.get_secret_value().strip().strip("\"'").removeprefix("Bot ")
        if not token:
            raise Refused("There is no bot token. Set DISCORD_TOKEN, or try `duelkeeper demo` without one.")
        if not token.isascii() or not token.isprintable() or " " in token:
            raise Refused("The bot token holds characters that no token has. Copy it again.")
        return token


def load_settings(file: Path | None) -> Settings:
    file = file or (DEFAULT_FILE if DEFAULT_FILE.exists() else None)
    try:
        written: dict[str, Any] = tomllib.loads(read_text(file)) if file else {}
    except (Refused, tomllib.TOMLDecodeError) as error:
        raise Refused(f"{file}: {error}") from None
    try:
        return Settings(**{name.lower().lstrip("_"): value for name, value in written.items()})
    except ValidationError as error:
        raise Refused(f"A setting is wrong. {explain(error.errors()[0])}") from None
    except SettingsError as error:
        raise Refused(f"A setting is wrong: {error}.") from None
