"""The record's files, and what a plan takes from them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identity_effects.cli.check import check_study
from identity_effects.config.loading import load_config
from identity_effects.core import jobs as core_jobs
from identity_effects.core.trial import Curves, Scores, Trial
from identity_effects.engine.forecast import forecast
from identity_effects.fingerprints.reach import Code, stage_code
from identity_effects.locations import PROJECT
from identity_effects.planning import plan as planning
from identity_effects.planning import training as planned_training
from identity_effects.planning.from_record import Record, file_code, file_settings, notice_of_run
from identity_effects.planning.plan import make_plan, spared_by_record
from identity_effects.store import record, storage
from identity_effects.store.record import RecordedCell

PAID = {"commit": "c", "processor": "Abacus", "code": "", "seconds": 1.5, "cpu_seconds": 1.25}
ABSTRACTOR = {"learner": {"kind": f"{PROJECT}/config/examples/abstractor.py:build"}}
CNN = {"task": "digits", "encoding": "cnn-1"}
IMAGE_MODEL = CNN | {"encoding": {"kind": "image-model", "model": "a/b", "revision": "0" * 40}}
PROMPTED = {
    "task": "in-context",
    "learner": {"kind": "language-model", "model": "a/b", "revision": "0" * 40},
}


def trial(rng, epochs=9, probes=2):
    losses, accuracy = rng.random((2, epochs), np.float32), rng.random(2, np.float32)
    curves = Curves(*losses, np.array([1, epochs]), {"test": accuracy}, {"a": rng.random()})
    ratings = {f"p{probes - number}": rng.random() for number in range(probes)}
    return Trial(curves, scores=Scores(ratings, {"z": rng.random(), "b": rng.random()}))


def config(from_record=True, **changes):
    experiment = {"task": "alphabet", "trials": 4, "learner": {"depth": 2}} | changes
    values = {"papers": False, "from_record": from_record, "experiments": {"e": experiment}}
    return load_config(values=values)


def ship(folder, drop=(), **changes):
    [training] = make_plan(config(False, **changes)).trainings["e"]
    stated = training.settings_alone
    stated["learner"] = {k: v for k, v in stated["learner"].items() if k not in drop}
    trials = [trial(np.random.default_rng(number)) for number in range(4)]
    paid = PAID | {"code": training.code}
    cell = RecordedCell.of({"settings": stated}, trials, [1, 9], [paid] * 4)
    record.save_cells(folder / "e.h5", [cell], [])
    return folder


def to_train(plan):
    jobs = (job for job in plan.jobs.values() if job.rule == "train_cells")
    return sorted(number for job in jobs for number in range(*job.settings["trials"]))


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 4), st.integers(3, 9), st.integers(0, 3)), min_size=1))
def test_cells_of_any_shapes_come_back_as_they_were(tmp_path_factory, shapes):
    path, rng = tmp_path_factory.mktemp("record") / "e.h5", np.random.default_rng(0)
    cells = [[trial(rng, epochs, probes) for _ in range(n)] for n, epochs, probes in shapes]
    kept = [[1, 2, epochs] for _, epochs, _ in shapes]
    packed = [RecordedCell.of({}, c, k, [PAID] * len(c)) for c, k in zip(cells, kept, strict=True)]
    record.save_cells(path, packed, [])
    for read, trials, epochs in zip(record.read(path).cells, cells, kept, strict=True):
        for number, old in enumerate(trials):
            new, places = read.trial(number), np.subtract(epochs, 1)
            assert [*new.scores.ratings.items()] == [*old.scores.ratings.items()]
            assert new.scores == old.scores and new.curves.measures == old.curves.measures
            assert (new.curves.test_loss[places] == old.curves.test_loss[places]).all()
            assert np.isfinite(new.curves.train_loss).sum() == 3
            assert (new.curves.accuracy["test"] == old.curves.accuracy["test"]).all()
            assert read.payment(number) == PAID


@pytest.mark.parametrize(
    ("changes", "trained"),
    [
        ({}, []),
        ({"trials": 2}, []),
        ({"trials": 45}, list(range(4, 45))),
        ({"learner": {"depth": [2], "activation": "relu"}}, []),
        ({"learner": {"depth": 2, "activation": "tanh"}}, [0, 1, 2, 3]),
        ({"seed": 1}, [0, 1, 2, 3]),
        ({"encoding": "haar"}, [0, 1, 2, 3]),
        ({"keep": ["items"]}, [0, 1, 2, 3]),
        ({"from_record": False}, [0, 1, 2, 3]),
    ],
)
def test_only_what_the_record_lacks_is_trained(tmp_path, changes, trained):
    assert to_train(make_plan(config(**changes), ship(tmp_path))) == trained


def test_a_run_counts_each_of_its_trials_once_whether_or_not_the_record_has_it(tmp_path):
    recorded = {"task": "alphabet", "learner": {"depth": 2}}
    experiments = {
        "fewer": recorded | {"trials": 3},
        "more": recorded | {"trials": 5},
        "other": {"task": "alphabet", "trials": 7},
    }
    values = {"papers": False, "from_record": True, "experiments": experiments}
    plan = make_plan(load_config(values=values), ship(tmp_path))
    notice = notice_of_run(plan.jobs.values())
    assert (notice["trials"], notice["of"]) == (4, 12) and len(to_train(plan)) == 12 - 4


def test_a_setting_that_came_after_the_record_matches_at_its_default_alone(tmp_path):
    ship(tmp_path, drop=["activation"])
    assert not to_train(make_plan(config(), tmp_path))
    assert to_train(make_plan(config(learner={"depth": 2, "activation": "tanh"}), tmp_path))


def test_a_dry_run_says_what_the_record_would_spare(tmp_path, monkeypatch):
    monkeypatch.setattr(planning, "Record", lambda folder: Record(folder and ship(tmp_path)))
    for changes, share in (({"trials": 8}, 0.5), ({"seed": 1}, 0)):
        plan = make_plan(study := config(False, **changes))
        spared = spared_by_record(study, plan, plan.jobs.values())
        assert np.mean([*spared.values()]) == share
        said = forecast(dict.fromkeys(plan.jobs.values(), 1), {}, spared, 2)
        assert ("--from-record" in said) == bool(share)


def test_a_damaged_record_stops_no_dry_run_that_does_not_use_it(tmp_path, monkeypatch):
    (tmp_path / "e.h5").write_bytes(b"damaged")
    monkeypatch.setattr(planning, "make_plan", lambda study: make_plan(study, tmp_path))
    plan = make_plan(study := config(False))
    assert spared_by_record(study, plan, plan.jobs.values()) == {}


@pytest.mark.parametrize("changes", [ABSTRACTOR, CNN, IMAGE_MODEL, PROMPTED])
def test_a_recorded_experiment_needs_no_model_and_no_images(tmp_path, changes):
    jobs = make_plan(config(**changes), ship(tmp_path, **changes)).jobs.values()
    assert {job.libraries for job in jobs} == {"reports"}
    assert not any(job.rule.startswith("fetch") for job in jobs)


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({}, "train_cells"),
        ({}, "score_trials"),
        (CNN, "encode_images"),
        (IMAGE_MODEL, "prepare_encoding"),
    ],
)
def test_an_edit_to_any_code_behind_a_taken_score_is_told(tmp_path, monkeypatch, changes, rule):
    def is_told():
        collection = make_plan(config(**changes), tmp_path).jobs["collect_results", "e"]
        return collection.settings["from_record"]["other_code"]

    def edited(name, *arguments):
        return Code("edited", ()) if name == rule else stage_code(name, *arguments)

    ship(tmp_path, **changes)
    for job in make_plan(config(False, **changes)).jobs.values():
        if job.rule == "encode_images":
            copied = {"settings": file_settings(job, job.outputs[1]), "code": file_code(job)}
            record.save_copy(tmp_path / "codes.h5", {}, copied, [PAID])
    assert not is_told()
    for module in (core_jobs, planned_training):
        monkeypatch.setattr(module, "stage_code", edited)
    assert is_told()


def test_check_tells_the_time_from_scratch_whatever_the_record_has(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(planning, "Record", lambda folder: Record(folder and tmp_path))
    ship(tmp_path)
    for taken in ("true", "false"):
        experiment = "{task: alphabet, trials: 4, learner: {depth: 2}}"
        (tmp_path / "s.yaml").write_text(f"from_record: {taken}\nexperiments: {{e: {experiment}}}")
        check_study(tmp_path / "s.yaml")
    one, other = (line for line in capsys.readouterr().out.splitlines() if "From scratch" in line)
    assert one == other


def test_a_copy_comes_back_whole_and_its_labels_take_next_to_no_room(tmp_path):
    arrays = {"vectors": np.ones((9000, 2), np.float32), "symbols": np.array(["7", "ʃé"] * 4500)}
    copied = {"kind": "encodings", "header": {"a": 1}, "code": "c"}
    record.save_copy(tmp_path / "copy.h5", arrays, copied, [])
    record.read(tmp_path / "copy.h5").restore(tmp_path / "back.h5")
    back = storage.load(tmp_path / "back.h5", "encodings")
    assert back.settings == {"a": 1} and all((back.arrays[n] == arrays[n]).all() for n in arrays)
    assert (tmp_path / "copy.h5").stat().st_size < 20_000
