"""Which stored trials a job takes, with a stand-in for training."""

import math
import os
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from identity_effects import api
from identity_effects.core.trial import Curves, Scores, Trial, all_examples
from identity_effects.engine.assignment import Assignment
from identity_effects.measures.common.scoring import score
from identity_effects.stages.reuse import states
from identity_effects.stages.reuse.kept import KeptFiles
from identity_effects.stages.reuse.trials import StoredTrials
from identity_effects.store import storage
from identity_effects.store.datasets import save_datasets
from identity_effects.store.trials import load_trials, save_trials

TRIALS = range(40)
DATASETS = api.make_task("alphabet", trials=40).datasets


def outcome(trial):
    losses = np.full(3, trial, np.float32)
    return Trial(Curves(losses, losses), np.full(len(all_examples(DATASETS[0])), trial / 64))


def scores_alone(trial, without=()):
    scores = score(outcome(trial), DATASETS[trial])
    measures = {name: value for name, value in scores.measures.items() if name not in without}
    return Trial(outcome(trial).curves, scores=Scores(scores.ratings, measures))


def store(results, key, trials=TRIALS, outcome=outcome, versions=None):
    path = results / f"trials/{key}/{trials.start}-{trials.stop - 1}.h5"
    save_trials(path, {t: outcome(t) for t in trials}, {"key": key, "data": "old"}, "", versions)
    return path


def assignment(results, **fields):
    values = dict.fromkeys(Assignment.__dataclass_fields__) | {"results": results, "adopted": []}
    return Assignment(**values | fields)


def stored(results, **fields):
    job = assignment(results, **{"earlier": {"trials/new": ["trials/old"]}} | fields)
    return StoredTrials(job, results / "trials/new/0-39.h5", TRIALS, "cell")


def adopted(results, outcome=outcome):
    """The trials after adoption, and those that it trained."""
    trials, trained = stored(results), []

    def train(numbers):
        trained.extend(numbers)
        for trial in numbers:
            trials.add(trial, outcome(trial), DATASETS[trial], ())

    trials.adopt(train, DATASETS, "new")
    return trials, trained


def test_another_cells_file_is_not_taken(tmp_path, capsys):
    shutil.copytree(store(tmp_path, "other").parent, tmp_path / "trials/new")
    trials = stored(tmp_path)
    assert trials.missing == list(TRIALS) and not trials.is_saved
    assert "holds another cell's trials" in capsys.readouterr().err


def test_trials_are_found_however_they_were_split_among_files(tmp_path):
    for span in (range(10), range(10, 30), range(40, 80)):
        store(tmp_path, "new", span)
    assert stored(tmp_path).missing == list(range(30, 40))
    part = StoredTrials(assignment(tmp_path), tmp_path / "trials/new/5-14.h5", range(5, 15), "cell")
    assert {t: found.outputs[0] * 64 for t, found in part.trials.items()} == {
        trial: trial for trial in range(5, 15)
    }


def test_trials_keep_the_versions_that_made_them(tmp_path):
    store(tmp_path, "new", range(30), versions={"tensorflow": "1.0"})
    trials = stored(tmp_path)
    assert trials.versions == {"tensorflow": "1.0"}
    trials.add(30, outcome(30), DATASETS[30], ())
    assert trials.versions["tensorflow"] == f"1.0 and {storage.library_versions()['tensorflow']}"


def test_a_forced_job_takes_only_what_its_own_run_has_stored(tmp_path):
    os.utime(store(tmp_path, "new"), (100, 100))
    os.utime(store(tmp_path, "new", range(7)), (300, 300))
    assert stored(tmp_path, forced=True, planned=200).missing == list(range(7, 40))


def test_a_sample_that_repeats_adopts_the_rest_and_says_so(tmp_path):
    store(tmp_path, "old")
    trials, trained = adopted(tmp_path)
    assert len(trained) == 2 and not trials.missing
    rest = sorted(set(TRIALS) - set(trained))
    assert trials.adopted == [
        {"work": "trials/new", "from": "trials/old", "trials": rest, "repeated": sorted(trained)}
    ]


def test_the_last_bit_of_one_loss_prevents_adoption(tmp_path):
    def nudged(trial):
        losses = outcome(trial).curves.test_loss.copy()
        losses[1] = np.nextafter(losses[1], np.float32(99))
        return replace(outcome(trial), curves=replace(outcome(trial).curves, test_loss=losses))

    store(tmp_path, "old")
    trials, _ = adopted(tmp_path, nudged)
    assert len(trials.missing) == 38 and not trials.adopted


@pytest.mark.parametrize(("changed", "missing"), [(None, 0), (17, 40)])
def test_every_data_set_must_be_the_same(tmp_path, changed, missing):
    earlier = {
        trial: replace(dataset, codebook=dataset.codebook * 2) if trial == changed else dataset
        for trial, dataset in DATASETS.items()
    }
    save_datasets(tmp_path / "datasets/alphabet_old_0-39.h5", earlier.items(), {}, "")
    store(tmp_path, "old")
    assert len(adopted(tmp_path)[0].missing) == missing


def test_the_sample_avoids_diverged_trials(tmp_path):
    def mostly_diverged(trial):
        return (
            outcome(trial)
            if trial in (5, 6)
            else replace(outcome(0), outputs=outcome(0).outputs * math.nan)
        )

    store(tmp_path, "old", outcome=mostly_diverged)
    assert sorted(adopted(tmp_path, mostly_diverged)[1]) == [5, 6]


def test_trials_that_are_scores_alone_are_adopted_and_all_lack_a_newer_measure(tmp_path):
    store(tmp_path, "old", outcome=lambda trial: scores_alone(trial, ["held_out_gap"]))
    trials, trained = adopted(tmp_path)
    gaps = [score(trials.trials[n], DATASETS[n]).measures["held_out_gap"] for n in TRIALS]
    assert len(trained) == 2 and np.isnan(gaps).all()
    assert trials.adopted[0]["lacking"] == ["held_out_gap"]


def test_scores_that_the_sample_does_not_give_prevent_adoption(tmp_path):
    store(tmp_path, "old", outcome=scores_alone)
    trials, _ = adopted(tmp_path, lambda n: replace(outcome(n), outputs=outcome(n).outputs + 1e-9))
    assert len(trials.missing) == 38


def test_one_file_holds_trials_with_outputs_beside_those_with_scores(tmp_path):
    path = store(tmp_path, "new", range(4), lambda n: scores_alone(n) if n % 2 else outcome(n))
    loaded = load_trials(path)
    assert [loaded[n].outputs is None for n in range(4)] == [False, True, False, True]
    for n in range(4):
        assert score(loaded[n], DATASETS[n]) == score(outcome(n), DATASETS[n])


def test_only_a_trial_without_outputs_is_trained_again_for_its_items(tmp_path):
    job = assignment(tmp_path, settings={"keep": {"new": {"items": 2}}})
    trials = {0: outcome(0), 1: scores_alone(1), 2: scores_alone(2)}
    assert KeptFiles(job, "new").lacking(trials) == [1]


def test_weights_that_other_code_kept_are_made_again(tmp_path):
    def kept(code):
        job = assignment(tmp_path, code=code, settings={"keep": {"new": {"weights": 1}}})
        return KeptFiles(job, "new")

    kept("old").save(0, DATASETS[0], SimpleNamespace(weights={}), outcome(0))
    assert [kept(code).lacking({0: outcome(0)}) for code in ("old", "new")] == [[], [0]]


def test_another_cnns_state_among_the_earlier_ones_is_not_adopted(tmp_path):
    def save(path, epochs, code, scale=1.0):
        storage.save(
            path, states.KIND, {"history/train_loss": scale * np.arange(1, epochs + 1)}, {}, code
        )

    for epoch in (2, 3, 4, 5):
        save(tmp_path / f"cnn/old/epoch_00{epoch}.h5", epoch, "old", 7.0 if epoch == 3 else 1.0)
    job = assignment(
        tmp_path,
        output_names=["cnn/new/epoch_005.h5"],
        input_names={},
        watched={},
        earlier={"cnn/new": ["cnn/old"]},
    )
    ours = states.StoredStates(job)
    ours.adopt(lambda start, epoch, checkpoint, output: save(output, epoch, "new"), limit=5)
    assert [epoch for epoch in range(1, 6) if ours.kept(epoch).exists()] == [1, 2, 4, 5]
