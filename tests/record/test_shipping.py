"""A toy paper is trained, published, taken from the record and verified, by the real workflow."""

import json
import os
import shutil
import subprocess
from unittest import mock

import pandas as pd
import pytest

from project import copy_project, run
from recorded import toy_paper
from tiny_project import write_study

pytestmark = pytest.mark.integration

PAPER = """
citation: Nobody wrote it.
experiments:
  letters:
    task: alphabet
    trials: 3
    encoding: [one-hot, haar]
    learner: {kind: feedforward, units: 4, epochs: 300}
  pictures:
    task: {kind: digits, images: ../../images.npz, images_per_class: 2}
    trials: 2
    encoding: cnn-1
    learner: {kind: feedforward, units: 4, epochs: 3}
claims: [{name: learns, experiment: letters, measure: train_accuracy, above: 0.6}]
figures:
  curves: {kind: curve, x: epoch, measure: test_loss, experiments: letters, caption: Loss.}
record: {question: Does it learn, accuracies: [letters, pictures]}
"""


def command(root, *arguments, succeeds=True):
    with mock.patch.dict(os.environ, PYTHONPATH=str(root / "workflow")):
        return run("identity_effects", *arguments, cwd=root, succeeds=succeeds, warm=False)


def commit(root):
    who = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=0"]
    for arguments in ("init -q", "add config workflow", "commit -qm Change"):
        subprocess.run(["git", *who, *arguments.split()], cwd=root, check=True)
    return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=root, text=True)[:7]


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def contents(root):
    files = (file for name in ("record", "docs") for file in (root / name).rglob("*.*"))
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in files}


def trained(results):
    """The names of the files of trials and of the CNN."""
    files = (*results.glob("trials/*/*.h5"), *results.glob("cnn/*/*.h5"))
    return sorted(file.name for file in files)


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    root = copy_project(tmp_path_factory.mktemp("published"))
    write_study(root)
    shutil.rmtree(root / "config/papers")
    (root / "config/papers").mkdir()
    (root / "config/papers/toy.yaml").write_text(PAPER)
    (root / "config/config.yaml").write_text("default_papers: [toy]")
    (root / "docs/reproduction").mkdir(parents=True)
    (root / ".gitignore").write_text("__pycache__/")
    (root / "commit.txt").write_text(commit(root))
    run("snakemake", "publish_record", "--cores=2", cwd=root)
    return root


@pytest.fixture
def root(published, tmp_path):
    return shutil.copytree(published, tmp_path / "project")


def test_the_record_gives_the_trained_tables_until_it_is_not_asked(root):
    targets = ["letters", "pictures", "--output=taken"]
    said = command(root, "reproduce", *targets, "--from-record")
    assert "Taken from the record: 8 of 8 trials" in said and "not the record's" not in said
    assert not trained(root / "taken")
    for name in ("letters/measures", "letters/ratings", "letters/tests", "pictures/measures"):
        ours, theirs = (root / folder / f"{name}.csv" for folder in ("taken", "results"))
        assert ours.read_text() == theirs.read_text()
    thin, whole = (pd.read_csv(root / name / "letters/losses.csv") for name in ("taken", "results"))
    assert 50 < thin["epoch"].nunique() < 70 and {1, 300} <= set(thin["epoch"])
    alike = whole[whole["epoch"].isin(thin["epoch"])].reset_index(drop=True)
    pd.testing.assert_frame_equal(thin, alike, atol=1e-6)
    trained_at = f"6 of 6 trials, made at commit {(root / 'commit.txt').read_text()}"
    for file in ("taken/letters/findings.txt", "taken/letters/methods.md"):
        assert trained_at in (root / file).read_text()

    command(root, "reproduce", "letters", "--output=taken")
    assert trained(root / "taken") == ["0-2.h5"] * 2
    assert "from_record" not in json.loads((root / "taken/letters/experiment.json").read_text())


def test_a_study_trains_only_a_further_trial_and_a_new_learner(root):
    (root / "mine.yaml").write_text(
        """
        experiments:
          more:
            task: {kind: digits, images: images.npz, images_per_class: 2}
            trials: 3
            encoding: cnn-1
            learner: {kind: feedforward, units: [4, 5], epochs: 3}
        """
    )
    said = command(root, "run", "mine.yaml", "--from-record", "--output=mine")
    assert "2 of 6 trials and the CNN's encodings" in said
    assert trained(root / "mine") == ["0-2.h5", "2-2.h5"]
    command(root, "prune", "mine.yaml", "--output=mine", "--delete")
    assert trained(root / "mine") == ["0-2.h5", "2-2.h5"]
    said = command(root, "run", "mine.yaml", "--output=mine", "-n")
    assert "or the source of the CNN's encodings, has changed" in said
    command(root, "run", "mine.yaml")
    assert (root / "mine/more/measures.csv").read_text() == (
        root / "results/more/measures.csv"
    ).read_text()


def test_pages_follow_from_the_data_and_unchanged_data_changes_no_byte(root):
    before = contents(root)
    assert f"| {(root / 'commit.txt').read_text()} |" in before["docs/reproduction/toy.md"].decode()
    shutil.rmtree(root / "record")
    command(root, "publish", "toy")
    assert contents(root) == before

    shutil.rmtree(root / "results")
    edit(root / "config/papers/toy.yaml", "above: 0.6", "above: 0.61")
    assert "toy_claims.md" in command(root, "publish", "--check", succeeds=False)
    assert contents(root) == before
    command(root, "publish")
    assert "0.61" in (root / "docs/reproduction/tables/toy_claims.md").read_text()

    edit(root / "config/papers/toy.yaml", "trials: 3", "trials: 4")
    assert "toy needs letters" in command(root, "publish", "--check", succeeds=False)
    assert "only a clean tree" in command(root, "publish", "toy", succeeds=False)


def test_a_paper_that_is_named_is_run_though_it_is_not_among_the_papers(root):
    (root / "config/papers/other.yaml").write_text(toy_paper("other", {"e": {"task": "alphabet"}}))
    assert "tables/other_claims.csv" in command(root, "reproduce", "other", "curves", "-n")


def test_an_edit_to_the_training_is_told_and_verify_tells_it_from_rounding(root):
    assert "repeats exactly: 3 trials" in command(root, "verify")
    loop = root / "workflow/identity_effects/training/fitting.py"
    start = "    start = as_tensors(weights, dtype)\n"
    edit(loop, start, f"    weights = {{k: w * (1 + 2e-7) for k, w in weights.items()}}\n{start}")
    assert "agrees up to rounding: 1 trial" in command(root, "verify", "--cells=1", "--seconds=0")
    edit(loop, "2e-7", "0.01")
    assert "differs: 1 trial" in command(root, "verify", "--cells=1", "--seconds=0", succeeds=False)
    assert "not the record's" in command(root, "reproduce", "curves", "--from-record", "-n")


@pytest.mark.parametrize("pattern", ["letters.h5", "*softmax*.h5"])
def test_a_damaged_file_is_named_and_not_read(root, pattern):
    [file] = (root / "record").glob(pattern)
    file.write_bytes(file.read_bytes()[:-1])
    said = command(root, "reproduce", "--from-record", "--output=new", succeeds=False)
    assert f"{file} is damaged" in said and "Traceback" not in said
    assert not list(root.glob("new/*/*.csv"))
