"""However cells are shared out among jobs, each trial is trained once."""

from collections import Counter
from dataclasses import dataclass

from hypothesis import given, settings
from hypothesis import strategies as st

from identity_effects.config.cells import Cell
from identity_effects.config.loading import load_config
from identity_effects.locations import PROJECT
from identity_effects.planning.batches import batches, file_ranges
from identity_effects.planning.plan import make_plan

SWEEP = {
    "task": {"kind": "vectors", "dimension": [3, 100, 300]},
    "learner": {"epochs": [1, 300, 100_000]},
}
CELLS = load_config(values={"papers": False, "experiments": {"e": SWEEP}}).experiments["e"].cells


RANGES = st.builds(
    lambda first, more: range(first, first + more), st.integers(0, 50), st.integers(1, 450)
)


@dataclass(eq=False)
class Wanted:
    cell: Cell
    to_train: range


def training_jobs(config):
    return [job for job in make_plan(config).jobs.values() if job.rule == "train_cells"]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.builds(Wanted, st.sampled_from(CELLS), RANGES), min_size=1))
def test_each_trial_is_in_one_batch_and_each_of_its_files_has_one_of_data(group):
    found = Counter()
    for batch in batches([group]):
        for member in batch.members:
            stored = file_ranges(member.cell, range(member.to_train.stop))
            for part in file_ranges(member.cell, batch.trials):
                found.update((member, trial) for trial in part)
                assert any(part[0] in span and part[-1] in span for span in stored)
    assert found == Counter((member, trial) for member in group for trial in member.to_train)


def test_hundreds_of_tiny_trials_share_a_job_and_more_of_them_only_add_files():
    def files(trials):
        tiny = {
            "task": "alphabet",
            "encoding": "one-hot",
            "learner": {"epochs": 5},
            "trials": trials,
        }
        [job] = training_jobs(load_config(values={"papers": False, "experiments": {"e": tiny}}))
        return set(job.side_outputs)

    assert files(40) < files(400) and len(files(400)) == 10 * len(files(40))


def test_the_first_study_fills_two_cores():
    config = load_config([PROJECT / "config/examples/first_study.yaml"], {"papers": False})
    assert len(training_jobs(config)) >= 2


def test_one_cell_fills_two_cores():
    config = load_config(values={"papers": False, "experiments": {"e": {"task": "alphabet"}}})
    assert len(training_jobs(config)) >= 2


def test_no_job_of_the_papers_is_longer_than_their_share_of_32_cores():
    seconds = [job.seconds for job in training_jobs(load_config())]
    assert max(seconds) < sum(seconds) / 32
