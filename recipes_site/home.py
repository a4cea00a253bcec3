"""NIBAN_HOME: the folder that holds an installation's state."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

SECRET_KEY_FILE = "secret-key"
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def home_path() -> Path:
    chosen = os.environ.get("NIBAN_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("niban")


def setup_lock() -> FileLock:
    """Held while the home is set up, so that two first commands do not both do it."""
    return FileLock(home_path() / "setup.lock")


def create_private_file(name: str, text: str = "") -> None:
    """Create a file in the home that only its owner can read, unless it is there already."""
    path = home_path() / name
    if path.exists():
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with setup_lock():
        if not path.exists():
            draft = path.with_name(f"{name}.new")
            draft.touch(mode=0o600)
            draft.write_text(text)
            draft.replace(path)


def create_secret_key() -> None:
    create_private_file(SECRET_KEY_FILE, secrets.token_urlsafe(48))


def stored_secret_key() -> str:
    """The generated key. It is empty before first use, and Django signs nothing with that."""
    path = home_path() / SECRET_KEY_FILE
    return path.read_text().strip() if path.exists() else ""
