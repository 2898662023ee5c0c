"""Checks on an experiment's learners that no single setting can make."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec

from identity_effects.config.reading import Document, Key
from identity_effects.config.validation import suggest
from identity_effects.foundation import registry
from identity_effects.learners.settings import Learner

# A user's model may read any setting that describes a network.
_USED_ONLY_WITH: dict[tuple[str, ...], tuple[str, Callable[[Learner], bool]]] = {
    ("penalty_strength",): ("a `penalty`", lambda own: own.penalty != "none"),
    ("beta_1", "beta_2", "epsilon"): ("`optimizer: adam`", lambda own: own.optimizer == "adam"),
    ("gates", "forget_bias"): ("`kind: lstm`", lambda own: own.kind != "feedforward"),
    ("activation",): ("`kind: feedforward`", lambda own: own.kind != "lstm"),
    ("init_std",): ("`init: gaussian`", lambda own: own.init == "gaussian" or ":" in own.kind),
}


def refuse_idle_settings(
    written: Iterable[str], learners: Sequence[Learner], document: Document, key: Key
) -> None:
    """A sweep over a setting that does nothing would be reported as showing no effect."""
    for name in written:
        for names, (condition, holds) in _USED_ONLY_WITH.items():
            if name in names and not any(map(holds, learners)):
                raise document.error(
                    (*key, name), f"has no effect without {condition}. Set that, or remove this."
                )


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
