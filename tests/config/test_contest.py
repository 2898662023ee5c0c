"""Entering a model of one's own in the leaderboard, or in any contest."""

import pytest

from identity_effects.cli.check import check_study
from identity_effects.config.loading import load_config
from identity_effects.errors import InputError
from identity_effects.planning.plan import make_plan

KERAS = "import keras\ndef build(shape, learner): return keras.Sequential(name=str(learner.units))"
SVM = '{kind: "sklearn.svm:SVC", name: SVM, options: {C: [1, 10]}}'
STUDY = """\
papers: false
experiments:
  race:
    task: {kind: alphabet, validation_symbols: 4}
    contest: {optimizer: adam, learning_rate: [0.01, 0.1], epochs: 5}
    learner: [feedforward, lstm]
  apart: {task: alphabet}
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "mine.py").write_text(KERAS)
        (tmp_path / "study.yaml").write_text(text)
        return load_config([tmp_path / "study.yaml"])

    return load


def test_networks_get_the_contests_training_and_every_sweep_is_selected(load):
    experiments = load(f'{STUDY}entrants: ["mine:build", {SVM}]').experiments
    *networks, svm = experiments["race"].cells
    names = [cell.levels for cell in (*networks, svm)]
    assert names == [{"kind": kind} for kind in ("feedforward", "lstm", "mine:build", "SVM")]
    for cell in networks:
        tried = [candidate.learner for candidate in cell.candidates]
        assert [learner.learning_rate for learner in tried] == [0.01, 0.1]
        assert {(learner.optimizer, learner.epochs) for learner in tried} == {("adam", 5)}
    assert [candidate.learner.options["C"] for candidate in svm.candidates] == [1, 10]
    assert len(experiments["apart"].cells) == 1


def test_one_line_enters_the_leaderboard_and_adds_only_that_models_training(load):
    def work(line):
        plan = make_plan(load(f"papers: [leaderboard]\nquick: true\n{line}"))
        jobs = [job for job in plan.jobs.values() if job.rule in ("make_datasets", "train_cells")]
        return {job.key: job for job in jobs}

    before, after = work(""), work("entrants: mine:build")
    assert before.keys() < after.keys()
    added = [cell for key in after.keys() - before.keys() for cell in after[key].unkeyed["cells"]]
    assert {cell["places"]["kind"].rpartition("/")[2] for cell in added} == {"mine.py:build"}
    assert len(added) == 3 * 2  # the quick form's conditions, and the rates


@pytest.mark.parametrize(
    ("entrant", "message"),
    [
        ('{kind: "mine:build", epochs: 500}', "entrants.epochs: is the same for all"),
        ("{kind: esbn, steps_per_epoch: 5000}", "entrants.steps_per_epoch: is the same for all"),
        ("{kind: esbn, first_examples: 8, added_examples: 8}", "added_examples: is the same"),
        ("{kind: esbn, early_stopping: true}", "entrants.early_stopping: is the same for all"),
        ('{kind: "mine:build", units: [8, 16]}', "try 4 settings, and the `contest` allows 2"),
        (SVM.replace("10]", "10, 100]"), "SVM would try 3 settings"),
        ("{kind: lstm, depth: 2}", "another learner is called lstm. Give it a `name`"),
        ("{kind: [esbn, siamese]}", "list each learner on its own"),
        ("yours:build", "there is no file"),
    ],
)
def test_an_entrant_that_breaks_the_rules_is_refused_at_its_line(load, entrant, message):
    with pytest.raises(InputError, match=f"study.yaml, line 9: .*{message}"):
        load(f"{STUDY}entrants:\n  - {entrant}")


def test_a_contest_takes_only_training_settings_and_entrants_need_one(load):
    with pytest.raises(InputError, match=r"contest\.epoch: unknown key. Did you mean `epochs`"):
        load(STUDY.replace("epochs", "epoch"))
    with pytest.raises(InputError, match="entrants: no experiment has a `contest`"):
        load("entrants: mine:build")


def test_check_tries_the_entrants_of_a_file_and_no_rival(tmp_path, capsys):
    study = tmp_path / "mine.yaml"
    study.write_text(f"papers: [leaderboard]\nquick: true\nentrants: [{SVM}]")
    check_study(study)
    printed = capsys.readouterr().out
    assert printed.count(", SVM ") == 3
    assert "feedforward" not in printed
    study.write_text(study.read_text().replace("C: ", "nonsense: "))
    with pytest.raises(InputError, match="nonsense"):
        check_study(study)
    study.write_text(f"entrants: [{SVM}]")
    with pytest.raises(InputError, match=r"Set `papers: \[leaderboard\]`"):
        check_study(study)
