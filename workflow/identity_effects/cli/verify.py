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
from identity_effects.core.prose import counted
from identity_effects.errors import InputError
from identity_effects.planning.plan import make_plan
from identity_effects.record.verification import DIFFERS, Sampled, sample, verify


def verify_record(options: Namespace) -> int:
    outcomes: Counter[str] = Counter()
    for name in options.papers or sorted(path.stem for path in papers.FOLDER.glob("*.yaml")):
        plan = make_plan(load_config(values={"papers": [name], "from_record": True}))
        trainings = [training for cells in plan.trainings.values() for training in cells]
        trials = sample(trainings, options.cells, options.seconds, Random(f"{options.seed} {name}"))
        if not trials and options.papers:
            raise InputError(f"the record has no trial of {name}. Leave it out.")
        print(f"{name}:" if trials else f"{name}: the record has none of its trials")
        with TemporaryDirectory() as results:
            _prepare(trials, name, results)
            for trial in trials:
                outcome, largest = verify(trial, Path(results))
                outcomes[outcome] += 1
                by = f" (by up to {largest:.2g})" * bool(largest)
                print(f"  {trial.training.label}, trial {trial.number}: {outcome}{by}", flush=True)
    print("; ".join(f"{outcome}: {counted(n, 'trial')}" for outcome, n in outcomes.items()))
    return int(DIFFERS in outcomes)


def _prepare(trials: list[Sampled], paper: str, results: str) -> None:
    """The workflow takes the CNN's encodings from the record, and makes any other."""
    if files := sorted({f"{results}/{job.outputs[0]}" for trial in trials for job in trial.jobs}):
        command = [sys.executable, "-m", "identity_effects", "reproduce", *files, "--from-record"]
        command += ["--output", results, "--config", f"papers=[{paper}]"]
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            raise InputError(f"the encodings of {paper} could not be made. The cause is above.")
