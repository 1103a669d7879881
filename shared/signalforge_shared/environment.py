"""What a service process is told when it starts."""

import os
from pathlib import Path
from typing import Literal

from pydantic import SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from signalforge_shared.errors import BadInputError


class Environment(BaseSettings):
    """The SIGNALFORGE_* variables. Both addresses carry the service's own credentials."""

    model_config = SettingsConfigDict(env_prefix="SIGNALFORGE_")

    database_url: SecretStr
    nats_url: SecretStr = SecretStr("")  # the reader and the owner service have none
    config: Path
    scheduled: bool = True  # off for a one-off command, which must neither poll nor close unasked
    reader_host: str = "127.0.0.1"
    reader_port: int = 8420
    reader_behind_loopback: bool = False  # it listens widely, in a container whose port does not
    owner_host: str = "127.0.0.1"
    owner_port: int | None = None  # None while no owner service runs
    owner_token: SecretStr = SecretStr("")  # only the owner service has it
    link_key: SecretStr = SecretStr("")  # signs the feedback links that the notifier sends
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"


def read() -> Environment:
    try:
        # A container has them as files, which `docker inspect` does not show.
        return Environment(_secrets_dir=os.environ.get("SIGNALFORGE_SECRETS"))
    except ValidationError as error:
        problem = error.errors()[0]
        name = f"SIGNALFORGE_{problem['loc'][0]}".upper()
        raise BadInputError(f"The environment variable {name}: {problem['msg']}.") from None
