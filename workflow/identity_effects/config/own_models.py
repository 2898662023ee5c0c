"""Finds the function that a learner's kind names."""

import re
import sys
from importlib.util import find_spec

from identity_effects.config.reading import Document, Key
from identity_effects.config.validation import suggest
from identity_effects.foundation import registry


def locate(kind: str, document: Document, key: Key) -> str:
    """A built-in kind as it is, and a user's function as `/path/to/module.py:function`."""
    if kind in registry.kinds("learners"):
        return kind
    module, colon, function = kind.rpartition(":")
    if not colon or not function.isidentifier():
        hint = suggest(kind, [*registry.kinds("learners"), "my_module:build"])
        raise document.error(key, f"there is no learner {kind!r}. {hint}")
    stem = module.removesuffix(".py") if module.endswith(".py") else module.replace(".", "/")
    path = document.resolve(key, f"{stem}.py")
    if path.is_file():
        if not re.search(rf"\b{function}\b|import \*", path.read_text("utf-8", errors="replace")):
            raise document.error(key, f"{path} has no `{function}`. Name a function in it.")
        return f"{path}:{function}"
    package = module.partition(".")[0]
    importable = package in sys.modules or (package.isidentifier() and find_spec(package))
    if importable and not module.endswith(".py"):
        return kind
    raise document.error(key, f"there is no file {path}. Put the module beside the study.")
