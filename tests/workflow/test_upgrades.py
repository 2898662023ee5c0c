"""What becomes of stored work when the code changes, and when the user forces a job."""

import json
import re
import shutil

import pytest
import yaml

from identity_effects.config.loading import load_config
from identity_effects.planning.earlier_work import EarlierWork
from identity_effects.planning.plan import make_plan
from identity_effects.store import storage
from project import ROOT
from tiny_project import LETTERS, PICTURES, jobs

ADOPT = ("--config", "adopt=true")


def trained(output):
    return re.findall(r"trained (\d+) of", output)


def notes(project, experiment):
    return json.loads(project.text(f"results/{experiment}/experiment.json"))["adopted"]


@pytest.mark.integration
def test_harmless_edits_to_the_loop_and_the_data_sets_are_announced_and_adopted(project, finished):
    project.edit("training/loop.py")
    project.edit("tasks/alphabet.py")
    *_, notice, forecast = project.run(LETTERS, "--dry-run").splitlines()
    assert re.fullmatch(r"This run would take about \d+ s on 2 cores\.", forecast)
    assert re.match(
        r"The code has changed since the training of 2 cells.* about \d+ s on one core", notice
    )
    assert trained(project.run(LETTERS, *ADOPT)) == ["2", "2"]
    assert project.text(LETTERS) == finished.text(LETTERS)
    assert [len(note["trials"]) for note in notes(project, "letters")] == [38, 38]


@pytest.mark.slow
def test_an_edit_that_changes_the_numbers_adopts_nothing(project, finished):
    project.replace("training/fitting.py", '"weights", trial', '"other weights", trial')
    assert trained(project.run(LETTERS, *ADOPT)) == ["40", "40"]
    assert project.text(LETTERS) != finished.text(LETTERS) and not notes(project, "letters")


@pytest.mark.slow
def test_the_cnn_is_adopted_with_what_rests_on_it_only_if_its_last_epoch_repeats(project):
    def epochs(output):
        return list(map(int, re.findall(r"epoch (\d+), test loss", output)))

    with project.study() as study:
        study["experiments"]["pictures"]["encoding"] = ["cnn-3", "cnn-8"]
    project.run(PICTURES)
    ratings = project.text(PICTURES)
    project.edit("cnn/model.py")
    output = project.run(PICTURES, *ADOPT)
    assert "of 2 cells and the CNN" in output
    assert epochs(output) == [1, 8] and trained(output) == ["1", "1"]
    assert project.text(PICTURES) == ratings
    [note] = (note for note in notes(project, "pictures") if "epochs" in note)
    assert (note["epochs"], note["repeated"]) == (8, [[1, 1], [8, 8]])

    project.replace("cnn/training.py", '"cnn epoch", epoch)', '"cnn epoch", min(epoch, 5))')
    output = project.run(PICTURES, *ADOPT)
    assert set(epochs(output)) == set(range(1, 9)) and "does not repeat" in output
    assert not [note for note in notes(project, "pictures") if "epoch" in str(note)]


def test_the_released_folders_cells_are_found_for_their_own_settings_only(tmp_path):
    released = ROOT / "tests" / "released"
    results = shutil.copytree(released / "format_1", tmp_path / "results")
    cells = json.loads((results / "tiny" / "experiment.json").read_text())["cells"]

    def plan(**values):
        jobs = make_plan(load_config([released / "study.yaml"], {"papers": False, **values})).jobs
        return list(jobs.values())

    jobs = plan()
    earlier = EarlierWork(jobs, results, adopt=True)
    found = {new: old for job in jobs for new, old in earlier.to_adopt(job).items()}
    [ours] = (job.settings["cells"] for job in jobs if job.rule == "collect_results")
    assert found == {
        f"trials/{new['key']}": [f"trials/{old['key']}"]
        for new, old in zip(ours, cells, strict=True)
    }
    assert f"of {len(cells)} cells" in EarlierWork(jobs, results).notice(jobs)
    assert not EarlierWork(others := plan(seed=99), results).notice(others)


def test_a_released_cell_is_found_although_another_experiment_spells_it_otherwise(tmp_path):
    released = ROOT / "tests" / "released"
    results = shutil.copytree(released / "format_1", tmp_path / "results")
    tiny = yaml.safe_load((released / "study.yaml").read_text())["experiments"]["tiny"]
    twin = tiny | {"learner": tiny["learner"] | {"input_init_std": 0.05}}
    values = {"papers": False, "experiments": {"a_twin": twin, "z_twin": twin}}
    jobs = list(make_plan(load_config([released / "study.yaml"], values)).jobs.values())
    earlier = EarlierWork(jobs, results, adopt=True)
    found = [old for job in jobs for old in earlier.to_adopt(job).values()]
    assert found and all(len(old) == 1 for old in found)


@pytest.mark.slow
def test_forcing_retrains_and_outdates_what_was_not_asked_for(project, finished):
    assert trained(project.run(LETTERS, "--forcerun", "train_cells")) == ["40", "40"]
    assert project.text(LETTERS) == finished.text(LETTERS)
    assert {job.split()[1] for job in project.stale()} == {"letters", "index"}


@pytest.mark.slow
def test_forcing_everything_retrains_the_cnn(project, finished):
    output = project.run(PICTURES, "--forceall")
    assert re.findall(r"epoch (\d+), test loss", output) == ["1", "2"] and trained(output) == ["3"]
    assert project.text(PICTURES) == finished.text(PICTURES)


@pytest.mark.slow
def test_a_state_of_another_cnn_is_not_continued(project, finished):
    [snapshot] = project.results.glob("cnn/*/epoch_002.h5")
    ours = storage.load(snapshot, "cnn snapshot")
    others = {name: values * 0 for name, values in ours.arrays.items()}
    for path in (snapshot.parent / ".kept" / name for name in ("epoch_002.h5", "towards_2.h5")):
        storage.save(path, "cnn snapshot", others, ours.settings, "another run")
    snapshot.unlink()
    assert jobs(project.run(snapshot.relative_to(project.root))) == ["train_cnn images/epoch_002"]
    remade = storage.load(snapshot, "cnn snapshot").arrays
    assert all((remade[name] == values).all() for name, values in ours.arrays.items())
