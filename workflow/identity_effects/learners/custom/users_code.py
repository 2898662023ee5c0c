"""Loads and runs the function that a learner's kind names. This needs no TensorFlow."""

import importlib
import importlib.util
import inspect
import itertools
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, nullcontext
from functools import cache, cached_property
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from identity_effects.core.extras import require_extra
from identity_effects.core.learner import Shape
from identity_effects.errors import InputError
from identity_effects.learners.common.kinds import is_scikit_learns
from identity_effects.learners.custom.reads import Reads, is_installed, is_users_source
from identity_effects.training.runtime import start_tensorflow

LOADINGS = itertools.count(1)
_handed_over: dict[str, Callable] = {}
_running: list["UsersCode"] = []
_libraries = {"__main__", "__mp_main__"}
"""The names of the modules that all models share."""


class UsersCode:
    """A function with the modules that it imports. Those of other models are hidden from it."""

    def __init__(self, kind: str, folder: Path | None) -> None:
        self._kind, self._folder = kind, folder
        self._source, _, self._name = kind.rpartition(":")
        self._file = Path(self._source).absolute() if self._source.endswith(".py") else None
        self._modules: dict[str, ModuleType] = {}
        # After the libraries, so that a file there cannot hide one.
        nearby = map(str, filter(None, [self._file and self._file.parent, folder]))
        self._search_path = [*dict.fromkeys([*filter(is_installed, sys.path), *nearby, *sys.path])]
        self.reads = Reads()
        importlib.invalidate_caches()
        _listen()

    def __str__(self) -> str:
        return self._name if self._kind in _handed_over else self._kind

    @cached_property
    def function(self) -> Any:
        if self._kind in _handed_over:
            return _handed_over[self._kind]
        with self.running(seed=0):  # for what a module draws when it is imported
            module = _run_file(self._file) if self._file else importlib.import_module(self._source)
        function = getattr(module, self._name, None)
        if not (callable(function) or is_estimator(function)):
            raise InputError(
                f"{self._source}: has no function {self._name!r}; define it, or mend learner.kind"
            )
        return function

    def arguments(self, shape: Shape, learner: Any) -> tuple[tuple, dict[str, int]]:
        """As many of (shape, learner) as the function takes, and `outputs` if it names that."""
        parameters = dict(inspect.signature(self.function).parameters)
        outputs = parameters.pop("outputs", None)
        wanted = [
            parameter
            for parameter in parameters.values()
            if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
        ]
        takes_learner = len(wanted) > 1 and (
            wanted[1].default is inspect.Parameter.empty or wanted[1].name == "learner"
        )
        if learner.options and not takes_learner:
            raise InputError(
                f"{self}: cannot read its options; give it the arguments (shape, learner), and "
                "read learner.options"
            )
        # On yes or no, a default of its own stands: it may be 2, for a softmax.
        needs_outputs = outputs and (outputs.default is outputs.empty or shape.outputs > 1)
        return (
            (shape[:2], learner)[: 2 if takes_learner else min(len(wanted), 1)],
            {"outputs": shape.outputs} if needs_outputs else {},
        )

    def build(self, shape: Shape, learner: Any) -> Any:
        """What the function returns. Call this while `running`."""
        if not is_estimator(self.function):
            arguments, named = self.arguments(shape, learner)
            return self.function(*arguments, **named)
        if isinstance(self.function, type):
            return self.function(**learner.options)
        from sklearn.base import clone

        return clone(self.function).set_params(**learner.options)

    def files(self) -> set[Path]:
        """Those that it has imported or read so far."""
        modules = map(_place, self._modules.values())
        return self.reads.files() | set(filter(Path.is_file, filter(None, modules)))

    def named_package(self) -> set[Path]:
        """The imported files of the package that the kind names, if that is an installed one."""
        package = self._source.partition(".")[0]
        modules = (sys.modules[name] for name in _libraries if name.partition(".")[0] == package)
        return set(filter(Path.is_file, filter(None, map(_place, modules))))

    @contextmanager
    def running(self, seed: int | None = None) -> Iterator[None]:
        """An exception in the user's code becomes one line, with the place in their file."""
        try:
            with self._apart(), nullcontext() if seed is None else _seeded(seed):
                yield
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, ModuleNotFoundError) and error.name == "torch":
                require_extra("torch", str(self))
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self._file)]
            place = f"{self}, line {lines[-1]}" if lines else self
            text = " ".join(str(error).replace("\x1b[1m", "").replace("\x1b[0m", "").split())
            raise InputError(f"{place}: {type(error).__name__}: {text[:400]}") from error

    @contextmanager
    def _apart(self) -> Iterator[None]:
        is_shared = self in _running or self._kind in _handed_over or is_scikit_learns(self._kind)
        with nullcontext() if is_shared else self._with_its_modules():
            _running.append(self)
            try:
                yield
            finally:
                _running.pop()

    @contextmanager
    def _with_its_modules(self) -> Iterator[None]:
        hidden, before = _take_users_modules(), sys.path
        sys.modules.update(self._modules)
        sys.path = self._search_path
        try:
            with _from_source(), chdir(self._folder) if self._folder else nullcontext():
                yield
        finally:
            self._modules, self._search_path = _take_users_modules(), sys.path
            sys.path = before
            sys.modules.update(hidden)
            if self._file and (name := _module_name(self._file)) in self._modules:
                sys.modules[name] = self._modules[name]  # so that its classes can be pickled

    def hear(self, event: str, arguments: tuple) -> None:
        self.reads.hear(event, arguments)
        # An import that fails may be an optional one. Its statement is two frames up.
        if (
            event == "import"
            and self._file
            and is_users_source(sys._getframe(2).f_code.co_filename)
        ):
            self.reads.looked_for.add(self._file.parent / f"{arguments[0]}.py")


@cache
def _loaded(kind: str, folder: Path | None, loading: int) -> UsersCode:
    return UsersCode(kind, folder)


def code_of(learner: Any) -> UsersCode:
    return _loaded(learner.kind, learner.folder, learner.loading)


def hand_over(function: Callable, name: str) -> str:
    """A kind for a function from Python. It is new each time, since a notebook's globals change."""
    kind = f"<python {len(_handed_over) + 1}>:{name}"
    _handed_over[kind] = function
    return kind


def is_estimator(value: object) -> bool:
    """By scikit-learn's convention, for a class or an instance."""
    return hasattr(value, "get_params")


@cache
def _listen() -> None:
    """Once, since an audit hook cannot be removed."""
    started = False
    is_installed("")  # it lists folders at its first call, which the hook must not hear

    def hear(event: str, arguments: tuple) -> None:
        nonlocal started
        if event == "object.__getattr__" or not _running:  # tracing raises that one at each call
            return
        if event == "import" and arguments[0].partition(".")[0] in ("keras", "tensorflow"):
            if not started:  # with our settings, which come too late after the import
                started = True
                start_tensorflow()
        elif event == "import" and arguments[0].partition(".")[0] == "torch":
            if "torch" not in sys.modules:  # so `_seeded` has not met its generator
                importlib.import_module("torch").default_generator.manual_seed(0)
        else:
            _running[-1].hear(event, arguments)

    sys.addaudithook(hear)


def _take_users_modules() -> dict[str, ModuleType]:
    """Remove from `sys.modules` those that belong to no installed library."""
    taken = {}
    for name in sorted(sys.modules.keys() - _libraries):
        place = _place(sys.modules[name])
        if place is None or is_installed(place) or name.partition(".")[0] in _libraries:
            _libraries.add(name)
        else:
            taken[name] = sys.modules[name]
    return {name: sys.modules.pop(name) for name in taken}


def _place(module: Any) -> Path | None:
    """Its file or, for a package without one, its folder. This must not wake a lazy module."""
    spec = inspect.getattr_static(module, "__spec__", None)
    if spec is None:
        return None
    places = [spec.origin] if spec.has_location else spec.submodule_search_locations
    return next(map(Path, places or ()), None)


@contextmanager
def _from_source() -> Iterator[None]:
    """Cached bytecode would hide an edit that kept a file's size and timestamp."""
    cached = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        if is_installed(loader.path):
            return cached(loader, name)
        return loader.source_to_code(loader.get_data(loader.path), loader.path)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        SourceFileLoader.get_code = cached  # type: ignore[method-assign]


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed the global generators that a user's code may draw from, then put the caller's back."""
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    torch = sys.modules.get("torch")
    try:
        with torch.random.fork_rng(devices=[]) if torch else nullcontext():
            if torch:
                torch.default_generator.manual_seed(seed)
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002


def _module_name(path: Path) -> str:
    return f"users_{path.stem}"


def _run_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(_module_name(path), path)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), module.__dict__)
    return module
