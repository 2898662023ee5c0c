"""Finds a user's function, and learns what it returns and reads by building its model once.

That happens in another process, and the answer is remembered until one of the files changes. So a
run with nothing to do, or a node of a cluster, does not import TensorFlow to make its plan.
"""

import io
import json
import os
import re
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, redirect_stderr, redirect_stdout, suppress
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from identity_effects.config.cells import Cell
from identity_effects.config.model import Settings
from identity_effects.config.reading import Document, Key
from identity_effects.config.samples import sample_dataset
from identity_effects.config.validation import suggest
from identity_effects.core import registry
from identity_effects.core.jobs import output_patterns
from identity_effects.core.learner import Shape
from identity_effects.core.prose import listed
from identity_effects.errors import InputError
from identity_effects.fingerprints.digests import digest
from identity_effects.learners.common.kinds import LIBRARIES, is_scikit_learns
from identity_effects.learners.custom import reads, users_code
from identity_effects.learners.custom.options import CustomSettings
from identity_effects.locations import PROJECT, SET_ASIDE
from identity_effects.store import storage

_IDLE_SECONDS = 10
_EXAMPLES_TRIED = 64
# What a build of it shows is known, so that the leaderboard can be planned without PyTorch.
_ABSTRACTOR = PROJECT / "config" / "examples" / "abstractor.py"


@dataclass(frozen=True)
class Build:
    """What was seen while a model was built and tried."""

    library: str
    settings: list[str]
    """The attributes of `learner` that the function used."""
    files: dict[str, list[int] | None]
    """Those that it imported or read, with their stamps."""
    folders: dict[str, list[str]]
    """Those that it listed, with their entries."""
    looked_for: dict[str, bool]
    """Other paths that it tried, and whether they exist."""
    variables: dict[str, str]
    """Those of the environment that it read, with digests of their values, which may be secret."""

    def is_current(self) -> bool:
        return (
            all(reads.stamp(Path(path)) == stamp for path, stamp in self.files.items())
            and _variables(self.variables, os.environ) == self.variables
            and all(_entries(Path(path)) == names for path, names in self.folders.items())
            and all(os.path.exists(path) == was for path, was in self.looked_for.items())  # noqa: PTH110
        )

    def noticed(self) -> list[str]:
        """The names of the files that it can know to exist."""
        seen = (Path(folder, name) for folder, names in self.folders.items() for name in names)
        return sorted(
            path.name for path in {*seen, *map(Path, self.looked_for)} if reads.stamp(path)
        )


def locate(kind: object, document: Document, key: Key) -> str:
    """A built-in kind as it is, and a user's function as `/path/to/module.py:function`."""
    if not isinstance(kind, str):
        return _handed_over(kind, document, key)
    if kind in registry.kinds("learners") or is_scikit_learns(kind):
        return kind
    module, colon, function = kind.rpartition(":")
    if not colon or not function.isidentifier():
        hint = suggest(kind, [*registry.kinds("learners"), "my_module:build", "sklearn.svm:SVC"])
        raise document.error(key, f"there is no learner {kind!r}. {hint}")
    stem = module.removesuffix(".py") if module.endswith(".py") else module.replace(".", "/")
    path = document.resolve(key, f"{stem}.py")
    if path.is_file():
        if not re.search(rf"\b{function}\b|import \*", path.read_text("utf-8", errors="replace")):
            raise document.error(key, f"{path} has no `{function}`. Name a function in it.")
        return f"{path}:{function}"
    package = module.partition(".")[0]
    if package == "__main__" and not is_from_python(document):
        raise document.error(key, f"jobs cannot import {kind}. Put it in a file of its own.")
    importable = package in sys.modules or (package.isidentifier() and find_spec(package))
    if importable and not module.endswith(".py"):
        return kind
    raise document.error(key, f"there is no file {path}. Put the module beside the study.")


def is_from_python(document: Document) -> bool:
    """Then no job will run the model, and no file says where the study lies."""
    return not any(line for _, line in document.origins.values())


def name_of(kind: Any) -> str:
    """In the column `kind`."""
    if isinstance(kind, str):
        return kind
    return getattr(getattr(kind, "func", kind), "__name__", type(kind).__name__)


def _handed_over(kind: Any, document: Document, key: Key) -> str:
    networks = (registry.load(LIBRARIES, library).Settings for library in ("keras", "pytorch"))
    if any(settings.recognises(kind) for settings in networks):
        raise document.error(key, "is a model. Pass a function that builds one for each trial.")
    if not (callable(kind) or users_code.is_estimator(kind)):
        raise document.error(key, "should be a name, such as `lstm`.")
    return users_code.hand_over(kind, name_of(kind))


def build_of(cell: Cell, in_this_process: bool = False) -> Build:
    if cell.learner.kind == f"{_ABSTRACTOR}:build":
        return Build("pytorch", [], {str(_ABSTRACTOR): reads.stamp(_ABSTRACTOR)}, {}, {}, {})
    if in_this_process:
        return _build(cell, users_code.code_of(cell.learner))
    memory = platformdirs.user_cache_path("identity-effects") / "models" / f"{_name(cell)}.json"
    with suppress(OSError, ValueError, TypeError):
        if (build := Build(**json.loads(memory.read_bytes()))).is_current():
            return build
    from joblib.externals.loky import BrokenProcessPool, get_reusable_executor

    # It takes the import of TensorFlow for a leak, and goes on with a new worker.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    try:
        worker = get_reusable_executor(1, timeout=_IDLE_SECONDS)
        build = worker.submit(_traced_build, cell, sys.path, dict(os.environ)).result()
    except BrokenProcessPool:
        raise InputError(
            f"{cell.learner.kind}: Python crashed or ran out of memory while the model was built; "
            "call the function yourself to see why"
        ) from None
    with suppress(OSError):  # then it is built again next time
        storage.write_text(memory, json.dumps(asdict(build)))
    return build


def _name(cell: Cell) -> str:
    """A digest of all that the answer depends on, besides what the model itself reads."""
    groups = list(filter(None, (cell.task, cell.encoding, cell.learner)))
    files = [value for group in groups for _, value in group if isinstance(value, Path)]
    files += map(Path, (__file__, reads.__file__, users_code.__file__))
    libraries = Path(sysconfig.get_path("purelib"))  # its time changes with each installation
    facts = (
        [group.model_dump_json() for group in groups],
        list(map(reads.stamp, files)),
        [libraries, libraries.exists() and libraries.stat().st_mtime_ns, os.getenv("PYTHONPATH")],
    )
    return sha256(repr(facts).encode()).hexdigest()[:32]


def _traced_build(cell: Cell, search_path: list[str], environment: dict[str, str]) -> Build:
    """With modules of its own, so that what they read at import counts for every cell."""
    sys.path = search_path
    assert isinstance(cell.learner, CustomSettings)
    # A model may store what it has computed, and read that from then on, as it will in training.
    for _ in range(2):
        os.environ.clear()
        os.environ.update(environment)
        code = users_code.UsersCode(cell.learner.kind, cell.learner.folder)
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            build = _build(cell, code, traced=True)
        if not (code.reads.inputs(code.reads.written) or build.noticed()):
            break
    return replace(build, variables=_variables(code.reads.variables(), environment))


def _build(cell: Cell, code: users_code.UsersCode, traced: bool = False) -> Build:
    with redirect_stdout(io.StringIO()):
        dataset = sample_dataset(cell, Settings())
    examples = dataset.train.at(
        np.random.default_rng(0).permutation(len(dataset.train))[:_EXAMPLES_TRIED]
    )
    vectors = dataset.codebook[dataset.objective.inputs(examples.items)]
    used: set[str] = set()
    given = cell.learner
    assert isinstance(given, CustomSettings)

    class Noting(type(given)):  # type: ignore[misc]
        def __getattribute__(self, name: str) -> Any:
            used.add(name)
            return super().__getattribute__(name)

    learner, seen = Noting(**dict(given)), code.reads
    used.clear()
    with code.running(seed=0), seen.tracing() if traced else nullcontext():
        seen.name(dict(given.options))
        model = code.build(Shape(*dataset.shape), learner)
        library, settings = _library_of(model, code)
        if traced or isinstance(given, settings):  # its layers may read settings only now
            with suppress(Exception):  # training says what is wrong
                settings.try_model(model, vectors, examples.labels)
    files = code.files() | code.named_package()
    folders = {path for path in seen.inputs(seen.listed) if not _is_a_result(path)}
    return Build(
        library,
        sorted(type(given).model_fields if "__dict__" in used else used),
        {str(path): reads.stamp(path) for path in sorted(files)},
        {str(path): _entries(path) for path in sorted(folders)},
        {
            str(path): os.path.exists(path)  # noqa: PTH110
            for path in seen.inputs(seen.opened | seen.looked_for, False) - files
            if not _is_a_result(path)
        },
        {},
    )


def _library_of(model: object, code: users_code.UsersCode) -> tuple[str, type[CustomSettings]]:
    for library in registry.kinds(LIBRARIES):
        if (settings := registry.load(LIBRARIES, library).Settings).recognises(model):
            return library, settings
    libraries = listed(registry.kinds(LIBRARIES), "or")
    raise InputError(f"{code}: returned {type(model).__name__}; return a model of {libraries}")


def _variables(names: Iterable[str], environment: Mapping[str, str]) -> dict[str, str]:
    return {name: digest(ascii(environment.get(name))) for name in sorted(names)}


def _entries(folder: Path) -> list[str]:
    with suppress(OSError):
        paths = (path for path in folder.iterdir() if not _is_a_result(path))
        return sorted(path.name for path in paths if not path.name.startswith("."))
    return []


def _is_a_result(path: Path) -> bool:
    """A model that searches its whole project meets what each run adds."""
    if ".snakemake" in path.parts:
        return True
    for top in (path, *path.parents):
        # The results folder may hold the study too, so only the run's own entries count.
        if os.path.isdir(top.parent / ".receipts"):  # noqa: PTH112
            ours = {name.split("/")[0] for names in output_patterns().values() for name in names}
            is_experiment = any(map(os.path.exists, (top / "scores.h5", top / "experiment.json")))
            if (
                is_experiment
                or top.name in (*ours, "index.html", "logs", SET_ASIDE)
                or top.name[:1] == "."
            ):
                return True
    return False
