"""Runs one job: `python -P launch.py ASSIGNMENT THREADS`."""

import importlib
import importlib.util
import sys
from pathlib import Path


def _import_own_package() -> None:
    """This copy of it, whether or not the environment has one installed."""
    init = Path(__file__).resolve().parents[1] / "__init__.py"
    spec = importlib.util.spec_from_file_location("identity_effects", init)
    assert spec is not None and spec.loader is not None
    sys.modules[spec.name] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


def main(assignment: str, threads: str) -> int:
    _import_own_package()
    from identity_effects.engine.assignment import Assignment
    from identity_effects.engine.ownership import stop_with_owner
    from identity_effects.engine.timings import timed
    from identity_effects.errors import InputError, describe_os_error

    try:
        job = Assignment.read(Path(assignment), int(threads))
        stop_with_owner(job.results)
        job.confirm_unchanged()
        job.confirm_inputs()
        with timed(job.results, job.rule, job.key):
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
