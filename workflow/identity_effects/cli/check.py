"""`identity-effects check`"""

from pathlib import Path

from identity_effects.cli.samples import first_dataset
from identity_effects.config.loading import load_config
from identity_effects.foundation.cell_names import describe
from identity_effects.foundation.progress import format_duration
from identity_effects.planning import cost
from identity_effects.planning.plan import make_plan
from identity_effects.theory.coverage import predict


def check_study(study: Path) -> None:
    """It reads the study's data files too, so that their faults show before a run."""
    config = load_config([study], {"papers": False})
    jobs = make_plan(config).jobs.values()
    total = sum(cost.START_UP_SECONDS if job.rule == "train_cells" else job.seconds for job in jobs)
    for experiment in config.experiments.values():
        rows = [("cell", "time", "theory")]
        for cell in experiment.cells:
            dataset = first_dataset(cell, config.settings)
            seconds = cost.COMPILE_SECONDS + experiment.trials * cost.trial(cell, dataset)
            total += seconds
            name = describe(cell.levels) or experiment.name
            rows.append((name, format_duration(seconds), predict(cell.learner, dataset).summary))
        width = max(len(row[0]) for row in rows)
        print(f"{experiment.name}: {len(experiment.cells)} cells of {experiment.trials} trials")
        for name, time, theory in rows:
            print(f"  {name:<{width}}  {time:>7}  {theory}")
    print(f"{study} is valid. From scratch it takes roughly {format_duration(total)} on one core.")
