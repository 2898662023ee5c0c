"""Runs one job: `python -P launch.py ASSIGNMENT THREADS`."""

import gc
import importlib
import importlib.util
import sys
import sysconfig
from collections.abc import Collection
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

PACKAGE = Path(__file__).resolve().parents[1]


def _distrust_bytecode(watched: Collection[str]) -> None:
    """Python runs a module's cached bytecode after an edit that kept its size and timestamp.

    Only libraries may use such bytecode. The rest must be the source that was fingerprinted.
    """
    cached, standard = SourceFileLoader.get_code, sysconfig.get_path("stdlib")

    def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
        path = loader.path
        is_library = path.startswith(standard) or "-packages" in path
        if is_library and path not in watched and not path.startswith(str(PACKAGE)):
            return cached(loader, fullname)
        if _is_checked_by_hash(Path(importlib.util.cache_from_source(path))):
            return cached(loader, fullname)
        return loader.source_to_code(loader.get_data(path), path)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def _is_checked_by_hash(bytecode: Path) -> bool:
    """Python compares such a file with the source's content (PEP 552). `./run` writes them."""
    with suppress(OSError):
        return bytecode.read_bytes()[4:5] == b"\x03"
    return False


def _import_this_package() -> None:
    """The copy that holds this file, whether or not the environment has one installed."""
    spec = importlib.util.spec_from_file_location("identity_effects", PACKAGE / "__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules[spec.name] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


def main(assignment: str, threads: str) -> int:
    gc.set_threshold(50_000)  # at the default of 700, collecting is a fifth of the imports' time
    watched: set[str] = set()
    _distrust_bytecode(watched)
    _import_this_package()
    from identity_effects.engine.assignment import Assignment
    from identity_effects.engine.ownership import stop_with_owner
    from identity_effects.engine.timings import timed
    from identity_effects.errors import InputError, describe_os_error

    try:
        job = Assignment.read(Path(assignment), int(threads))
        watched.update(job.watched)
        stop_with_owner(job.results.absolute())  # a user's model runs in another folder
        job.confirm_unchanged()
        job.confirm_inputs()
        job.outdate_what_follows()
        with timed(job.results, job.rule, job.key, job.threads):
            importlib.import_module(f"identity_effects.stages.{job.rule}").run(job)
        job.write_receipt()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        if not error.errno:
            raise
        print(f"Error: {describe_os_error(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
