"""Digests of settings and of code. Comments, docstrings and layout do not count as code."""

import ast
import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from identity_effects.errors import InputError
from identity_effects.files.storage import file_digest
from identity_effects.locations import PACKAGE

# These cannot change a number, or do so only through settings that are fingerprinted themselves.
_EXEMPT = {
    PACKAGE / f"{name}.py"
    for name in (
        "errors",
        "learners/settings",
        "locations",
        "foundation/progress",
        "foundation/registry",
        "training/runtime",
        "category",
        "engine/assignment",
        "training/devices",
        "files/storage",
    )
}
_DATA_SUFFIXES = (".csv", ".mplstyle")


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def content_digest(path: Path) -> str:
    """Of a module's syntax tree, or of any other file's bytes."""
    if path.suffix == ".py":
        return _tree_digest(path.read_bytes(), path)
    return file_digest(path)[:16]


@cache
def planned_digest(path: Path) -> str:
    """`content_digest`, taken once per process so that a plan is consistent in itself."""
    return content_digest(path)


@cache
def package_sources(*modules: str) -> tuple[Path, ...]:
    """The files behind modules of this package, such as "stages.train_cnn", and all they import."""
    names = [f"{PACKAGE.name}.{name.removeprefix(f'{PACKAGE.name}.')}" for name in modules]
    return sources([path for name in names for path in _files(name, PACKAGE.parent)], PACKAGE)


def sources(modules: Iterable[Path], within: Path) -> tuple[Path, ...]:
    """The modules, those in the folder `within` that they import, and data files named like any."""
    found: set[Path] = set()
    waiting = list(modules)
    while waiting:
        path = waiting.pop()
        if path not in found and path not in _EXEMPT:
            found.add(path)
            waiting += _imported(path, within)
    data = [path.with_suffix(suffix) for path in found for suffix in _DATA_SUFFIXES]
    return tuple(sorted([*found, *filter(Path.is_file, data)]))


@cache
def code_digest(paths: tuple[Path, ...]) -> str:
    return digest(sorted((path.name, planned_digest(path)) for path in paths))


@cache
def _imported(path: Path, within: Path) -> list[Path]:
    # A user's module may name its neighbours with or without the folder's name.
    roots = [within.parent] if within == PACKAGE else [within.parent, within]
    found: list[Path] = []
    for node in ast.walk(_parse(path.read_bytes(), path)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None)
            for root, alias in product([path.parents[level - 1]] if level else roots, node.names):
                found += _files(".".join(filter(None, [module, alias.name])), root)
    return [file for file in found if file.is_relative_to(within)]


def _files(module: str, root: Path) -> Iterator[Path]:
    """The files that importing a dotted name runs."""
    for part in module.split("."):
        root /= part
        yield from filter(Path.is_file, (root / "__init__.py", root.with_name(f"{part}.py")))


@cache
def _tree_digest(source: bytes, path: Path) -> str:
    return digest(_canonical(_parse(source, path)))


@cache
def _parse(source: bytes, path: Path) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}. Mend the code.") from None


def _canonical(node: Any) -> Any:
    """Unlike `ast.dump`, this skips empty fields, which differ between Python versions."""
    if isinstance(node, list):
        return [_canonical(item) for item in node if not _is_docstring(item)]
    if isinstance(node, ast.JoinedStr):  # early Python 3.12 pads f-strings with empty pieces
        node = ast.JoinedStr([part for part in node.values if getattr(part, "value", 0) != ""])
    if isinstance(node, ast.AST):
        fields = {name: _canonical(value) for name, value in ast.iter_fields(node)}
        return [type(node).__name__, {k: v for k, v in fields.items() if v not in ([], "None")}]
    return repr(node)


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
