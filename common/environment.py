"""Environment variables and directories. Some commands use this without Django.

An invalid value ends the process with a one-line message.
"""

import zoneinfo
from pathlib import Path
from urllib.parse import urlsplit

import environ

env = environ.FileAwareEnv()  # NAME_FILE may name a file that holds the value of NAME

_root_directory = Path(__file__).resolve().parents[1]
_is_checkout = (_root_directory / "manage.py").exists()
# A wheel has the templates, static files and examples inside the `neuro_oj` package.
ASSETS_DIR = _root_directory if _is_checkout else _root_directory / "neuro_oj"

_default_data_directory = ASSETS_DIR / "data" if _is_checkout else "~/.local/share/neuro_oj"
DATA_DIR = Path(env.str("NOJ_DATA_DIR", "") or _default_data_directory).expanduser().resolve()
SANDBOX: str = env.str("NOJ_SANDBOX", "") or "auto"


def ensure_data_directory(name: str) -> Path:
    """Return the subdirectory `name` of `DATA_DIR`, creating it if necessary."""
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    directory = DATA_DIR / name
    directory.mkdir(mode=0o700, exist_ok=True)
    return directory


def get_env_string(variable: str) -> str:
    try:
        return str(env.ENVIRON.get(variable, "")).strip()
    except OSError as error:
        raise SystemExit(f"{variable}_FILE must be a readable file: {error}.") from None


def get_env_list(variable: str) -> list[str]:
    return get_env_string(variable).replace(",", " ").split()


def get_env_choice(variable: str, *choices: str) -> str:
    """Return the value of `variable`, which must be in `choices`. The first is the default."""
    value = get_env_string(variable).lower() or choices[0]
    if value not in choices:
        raise SystemExit(f"{variable} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def get_env_url(variable: str, *schemes: str) -> str:
    url = get_env_string(variable)
    try:
        is_valid = urlsplit(url).scheme in schemes and urlsplit(url).port != 0
    except ValueError:
        is_valid = False
    if url and not is_valid:  # the message omits the URL, which may contain a password
        raise SystemExit(
            f"{variable} must be a URL that starts with {schemes[0]}://, with any special"
            " characters of a password percent-encoded."
        )
    return url


def get_env_int(variable: str, default: int) -> int:
    value = get_env_string(variable) or str(default)
    if not value.isdecimal():
        raise SystemExit(f"{variable} must be a non-negative integer, not {value!r}.")
    return int(value)


def get_env_time_zone(variable: str) -> str:
    name = get_env_string(variable) or "UTC"
    try:
        return zoneinfo.ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise SystemExit(
            f"{variable} must be a time zone such as Asia/Shanghai, not {name!r}."
        ) from None
