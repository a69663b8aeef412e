"""Settings: flags, then RTK_LEDGER_* variables, then the TOML file."""

import os
import socket
import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from platformdirs import user_config_path, user_data_path
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from rtk_ledger.errors import BadInput


class Price(BaseModel):
    """US dollars for a million tokens. The cache prices default to the input price."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_write: float | None = Field(default=None, ge=0)
    cache_read: float | None = Field(default=None, ge=0)


class Surface(BaseModel):
    """What one agent on one host should have."""

    model_config = ConfigDict(extra="forbid")

    agent: str
    host: str = "*"
    rtk: Literal["expected", "not_wrapped"] = "expected"
    silent_after_days: float = Field(default=7, gt=0, le=3650)
    note: str = ""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RTK_LEDGER_", env_ignore_empty=True, extra="forbid")

    db: str = Field(default_factory=lambda: str(data_folder() / "ledger.db"))
    tz: str | None = None
    encoding: str | None = None  # None keeps the ledger's own, which is o200k_base in a new one
    host: str = Field(default_factory=socket.gethostname, min_length=1, max_length=100)
    token: SecretStr | None = None
    viewer_password: SecretStr | None = None
    allowed_hosts: str = ""  # names that the server answers to, separated by commas
    notify: SecretStr | None = None  # Apprise addresses, separated by spaces or commas
    prices: dict[str, Price] = {}
    surfaces: list[Surface] = []

    @cached_property
    def zone(self) -> ZoneInfo:
        name = self.tz or _machine_zone()
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError) as error:
            if spelled := [zone for zone in available_timezones() if zone.lower() == name.lower()]:
                return ZoneInfo(spelled[0])
            raise BadInput(f"Unknown time zone {name!r}. Use a name such as Europe/Berlin or UTC.") from error


def data_folder() -> Path:
    return user_data_path("rtk-ledger", appauthor=False)


def config_path() -> Path:
    named = os.environ.get("RTK_LEDGER_CONFIG")
    return (
        Path(named).expanduser() if named else user_config_path("rtk-ledger", appauthor=False) / "config.toml"
    )


def load_settings(**flags: Any) -> Settings:
    """Flags that are None were not given."""
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings(**(_from_file() | EnvSettingsSource(Settings)() | given))
    except ValidationError as error:
        fault = error.errors()[0]
        reason = "there is no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
        raise BadInput(f"Bad setting {'.'.join(map(str, fault['loc']))}: {reason}.") from error
    except ValueError as error:
        raise BadInput(
            f"Bad RTK_LEDGER_* variable: {error}. Tables and lists are written as JSON."
        ) from error


def _from_file() -> dict[str, Any]:
    path = config_path()
    if not path.exists() and not os.environ.get("RTK_LEDGER_CONFIG"):
        return {}
    try:
        return {name.lower(): value for name, value in tomllib.loads(path.read_text("utf-8-sig")).items()}
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot read the settings in {path}: {error}") from error


def _machine_zone() -> str:
    from tzlocal import get_localzone_name

    try:
        return get_localzone_name() or "UTC"
    except (KeyError, ValueError, OSError) as error:
        raise BadInput(f"Cannot tell this machine's time zone ({error}). Set RTK_LEDGER_TZ.") from error
