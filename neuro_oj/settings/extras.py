from importlib.util import find_spec


def require_extra(extra: str, *, module: str, variable: str) -> None:
    """Exit unless `module`, from the optional dependency group `extra`, is installed."""
    if find_spec(module) is None:
        raise SystemExit(
            f"{variable} needs the extra `{extra}`. Install neuro-oj[{extra}], or in a checkout"
            " run `make install-all`."
        )
