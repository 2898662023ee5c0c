"""`identity-effects verify`: trains a sample of the record's trials again."""

import subprocess
import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from identity_effects.config import papers
from identity_effects.config.loading import load_config
from identity_effects.core.jobs import distinct
from identity_effects.core.prose import counted
from identity_effects.errors import InputError
from identity_effects.planning.plan import make_plan
from identity_effects.record.verification import DIFFERS, Sampled, sample, verify
from identity_effects.store import record

_SKIPPED = "not verified"


def verify_record(options: Namespace) -> int:
    outcomes: Counter[str] = Counter()
    for name in options.papers or papers.names():
        plan = make_plan(load_config(values={"papers": [name], "from_record": True}))
        trainings = [training for cells in plan.trainings.values() for training in cells]
        trials = sample(trainings, options.cells, options.seconds, Random(f"{options.seed} {name}"))
        if not trials and options.papers:
            raise InputError(f"the record has no trial of {name}. Leave it out.")
        print(f"{name}:" if trials else f"{name}: the record has none of its trials")
        trials = [trial for trial in trials if _can_run(trial, outcomes)]
        with TemporaryDirectory() as results:
            _prepare(trials, name, results)
            for trial in trials:
                outcome, largest = verify(trial, Path(results))
                outcomes[outcome] += 1
                by = f" (by up to {largest:.2g})" * bool(largest)
                print(f"  {trial.training.label}, trial {trial.number}: {outcome}{by}", flush=True)
    print("; ".join(f"{outcome}: {counted(n, 'trial')}" for outcome, n in outcomes.items()))
    return int(DIFFERS in outcomes or (bool(options.papers) and _SKIPPED in outcomes))


def _can_run(trial: Sampled, outcomes: Counter[str]) -> bool:
    try:
        trial.require_packages()
    except InputError as error:
        outcomes[_SKIPPED] += 1
        print(f"  {trial.training.label}: {_SKIPPED}, since {error}")
        return False
    return True


def _prepare(trials: list[Sampled], paper: str, results: str) -> None:
    """The CNN's encodings come from the record, and the workflow makes any other."""
    files = set()
    for job in distinct(job for trial in trials for job in trial.jobs):
        if job.rule == "take_from_record":
            record.read(Path(job.unkeyed["file"])).restore(Path(results, job.outputs[0]))
        else:
            files.add(f"{results}/{job.outputs[0]}")
    if files:
        command = [sys.executable, "-m", "identity_effects", "reproduce", *sorted(files)]
        command += ["--output", results, "--config", f"papers=[{paper}]"]
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            raise InputError(f"the encodings of {paper} could not be made. The cause is above.")
