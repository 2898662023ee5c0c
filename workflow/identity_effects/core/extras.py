"""The optional packages."""

from importlib.util import find_spec

from identity_effects.errors import InputError

EXTRAS = {"torch": ("torch",), "pretrained": ("torch", "transformers")}


def require_extra(extra: str, needed_by: str) -> None:
    if missing := [name for name in EXTRAS[extra] if not find_spec(name)]:
        raise InputError(
            f"{needed_by} needs {' and '.join(missing)}. In this project's folder, run: "
            f'pip install ".[{extra}]"'
        )
