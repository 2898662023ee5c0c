"""Checks the theorems on convex models and by coupled runs, and stores the discrepancies."""

import sys

from identity_effects.engine.assignment import Assignment
from identity_effects.theory.checks import alphabet_data, save_checks
from identity_effects.theory.convex import convex_checks
from identity_effects.training.devices import start_on_cpu


def run(job: Assignment) -> None:
    start_on_cpu(job.threads)
    from identity_effects.theory.coupled_checks import coupled_checks

    seed = job.settings["seed"]
    data = alphabet_data(seed)
    checks = [*convex_checks(data, seed), *coupled_checks(data, seed)]
    save_checks(job.outputs[0], checks, job.code)
    failed = [check for check in checks if not check.passed]
    print(f"{len(checks) - len(failed)} of {len(checks)} checks passed", file=sys.stderr)
    for check in failed:
        print(f"Warning: failed: {check.group}; {check.setting}.", file=sys.stderr)
