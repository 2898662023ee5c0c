"""Tells whether a user's function gives a classifier or a Keras model, without running it.

Its return annotation decides, if that names either library. Otherwise it gives a classifier if it
uses scikit-learn, and neither Keras nor TensorFlow. Training refuses a function that belies this.
"""

import ast
import inspect
from collections import defaultdict
from pathlib import Path
from types import CodeType
from typing import Any

_KERAS = {"keras", "tensorflow"}


def in_file(path: Path, name: str) -> bool:
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):  # reported where the file is read in earnest
        return False
    packages, definitions = defaultdict(set), {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                source = getattr(node, "module", None) or alias.name
                packages[_top(alias.asname or alias.name)].add(_top(source))
    for node in tree.body:
        for target in getattr(node, "targets", [node]):
            definitions[getattr(target, "id", getattr(target, "name", None))] = node

    def used(node: ast.AST | None, seen: set[str]) -> set[str]:
        names = {own.id for own in ast.walk(node) if isinstance(own, ast.Name)} if node else set()
        names -= seen
        seen |= names
        return set().union(*(packages[own] | used(definitions.get(own), seen) for own in names))

    annotation = getattr(definitions.get(name), "returns", None)
    return _is_classifier(used(annotation, set()), used(ast.Name(name), set()))


def in_memory(function: Any) -> bool:
    if hasattr(function, "get_params"):
        return True
    function = getattr(function, "func", function)  # of a partial
    annotation = getattr(function, "__annotations__", {}).get("return")
    return _is_classifier({_package(annotation)}, _used_by(function, set()))


def _used_by(value: Any, seen: set[int]) -> set[str]:
    found = {_package(value)}
    if inspect.isfunction(value) and id(value) not in seen and not found & {"sklearn", *_KERAS}:
        seen.add(id(value))
        names = _names_in(value.__code__)
        found |= set(map(_top, names))  # those of its own imports are among them
        reached = [value.__globals__.get(name) for name in names]
        for own in (*reached, *(cell.cell_contents for cell in value.__closure__ or ())):
            is_neighbour = getattr(own, "__module__", None) == value.__module__
            found |= _used_by(own, seen) if is_neighbour else {_package(own)}
    return found


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(own) for own in code.co_consts if isinstance(own, CodeType))
    return set(code.co_names).union(*inner)


def _package(value: Any) -> str:
    if isinstance(value, str):  # a postponed annotation
        return _top(value)
    return _top(value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", ""))


def _top(dotted: str | None) -> str:
    return (dotted or "").partition(".")[0]


def _is_classifier(annotated: set[str], used: set[str]) -> bool:
    packages = annotated & {"sklearn", *_KERAS} or used
    return "sklearn" in packages and not packages & _KERAS
