"""A module's source, sorted into definitions and into what happens whenever it is imported."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from identity_effects.errors import InputError
from identity_effects.fingerprints.syntax import (
    Reference,
    Summary,
    dotted,
    imported,
    is_message,
    summarise,
)

# Any other decorator might register what it decorates.
_INERT_DECORATORS = {
    *("dataclass", "cache", "lru_cache", "contextmanager", "overload"),
    *("function", "custom_gradient"),
}


class Module:
    def __init__(self, path: Path, source: bytes) -> None:
        self.path, self.source = path, source
        try:
            self.tree = ast.parse(source)
        except SyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.msg}. Mend the code.") from None
        self.statements = [node for node in self.tree.body if not _is_inert(node)]
        self.definitions: dict[str, list[ast.stmt]] = defaultdict(list)
        self.aliases: dict[str, list[Reference]] = defaultdict(list)
        self.imports: list[Reference] = []
        for statement in self.statements:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for name, meant, loaded in imported(statement):
                    self.aliases[name].append(meant)
                    self.imports.append(loaded)
            for name in _defined(statement):
                self.definitions[name].append(statement)
        self._printers = {
            node.name
            for node in self.statements
            if isinstance(node, ast.FunctionDef) and all(map(is_message, node.body))
        }
        self.summary = cache(self._summary)

    @cached_property
    def mentioned(self) -> set[str]:
        """The names that it reads anywhere. `ast.walk` is too slow for every module."""
        names: set[str] = set()
        waiting: list = [*self.tree.body]
        for node in waiting:
            if type(node) is ast.Name and type(node.ctx) is ast.Load:
                names.add(node.id)
            elif type(node) is list:
                waiting += node
            elif isinstance(node, ast.AST):
                waiting += [getattr(node, name, None) for name in node._fields]
        return names

    @cached_property
    def effects(self) -> list[ast.stmt]:
        """The statements that matter even if nothing names them."""
        return [statement for statement in self.statements if self._has_effect(statement)]

    def _summary(
        self,
        statement: ast.stmt,
        without_fields: bool = False,
        without: frozenset[str] = frozenset(),
    ) -> Summary:
        return summarise(statement, self._printers, without_fields, without)

    def _has_effect(self, statement: ast.stmt) -> bool:
        if isinstance(statement, ast.Import):
            return any(name not in self.mentioned for name, _, _ in imported(statement))
        if isinstance(statement, ast.ImportFrom):
            return statement.names[0].name == "*"
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            decorators = {"".join(dotted(decorator)[-1:]) for decorator in statement.decorator_list}
            return not decorators <= _INERT_DECORATORS
        if not (names := _defined(statement)):
            return True
        is_unused = all(name.startswith("_") and name not in self.mentioned for name in names)
        return is_unused and any(isinstance(node, ast.Call) for node in ast.walk(statement))


@cache
def parsed(path: Path, source: bytes) -> Module:
    return Module(path, source)


@cache
def source_at(path: Path) -> bytes:
    """Read once per process, so that a plan is consistent in itself."""
    return path.read_bytes()


@cache
def module_at(path: Path) -> Module:
    return parsed(path, source_at(path))


@cache
def files_behind(parts: tuple[str, ...], root: Path) -> tuple[Path, ...]:
    """The files that importing a dotted name from a folder runs."""
    if not parts:
        return ()
    last = root.joinpath(*parts)
    files = filter(Path.is_file, (last / "__init__.py", last.with_name(f"{last.name}.py")))
    return (*files_behind(parts[:-1], root), *files)


def _is_inert(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If) and not statement.orelse:
        return dotted(statement.test)[-1:] == ("TYPE_CHECKING",)
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or _defined(statement) == ["__version__"]


def _defined(statement: ast.stmt) -> list[str]:
    """Its names, if it does nothing but bind them."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return []
    targets = list(
        _flat(statement.targets if isinstance(statement, ast.Assign) else [statement.target])
    )
    names = [target.id for target in targets if isinstance(target, ast.Name)]
    return names if len(names) == len(targets) else []


def _flat(targets: list) -> Iterator[ast.expr]:
    for target in targets:
        yield from _flat(target.elts) if isinstance(target, ast.Tuple) else [target]
