"""The command, on the example studies at a small scale."""

import re
import shutil
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
import yaml

from identity_effects import api
from identity_effects.cli.main import main
from project import ROOT, run

AWKWARD_FILE = '=it\'s "$(touch ran)" {a}_`touch ran`'
SYMBOLS = ["NA", "null", "007", "é", "a,b", "$(touch ran)", "=1+1", "{x}_\\"]
FILES = [
    *("ratings.csv", "accuracy.csv", "measures.csv", "losses.csv", "methods.md"),
    *("summary.tex", "tests.csv", "tests.tex", "theory.md"),
    *(
        f"{plot}.{suffix}"
        for plot in ("ratings", "losses", "accuracy")
        for suffix in ("pdf", "png")
    ),
]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """The examples in one run, and one study more with awkward names."""
    folder = tmp_path_factory.mktemp("examples")
    shutil.copytree(ROOT / "config/examples", folder / "study")
    experiments = {}
    for path in (folder / "study").glob("*.yaml"):
        experiments |= yaml.safe_load(path.read_text("utf-8"))["experiments"]

    rng = np.random.default_rng(0)
    labels = np.arange(130) % 10
    train, test = rng.integers(0, 256, (2, 130, 8, 8), dtype=np.uint8)
    np.savez(folder / "study/images.npz", x_train=train, y_train=labels, x_test=test, y_test=labels)
    # These differ from the others in nothing that a run at this scale shows.
    del experiments["marcus_2"], experiments["few_symbols"], experiments["gerken"]
    if not find_spec("torch"):
        del experiments["abstractor"]
    experiments["fashion"]["task"]["images"] = "images.npz"

    pd.DataFrame(np.eye(8), SYMBOLS).to_csv(folder / f"study/{AWKWARD_FILE}.csv", header=False)
    experiments["awkward"] = {
        "task": {"kind": "alphabet", "symbols": SYMBOLS},
        "encoding": ["one-hot", {"file": f"{AWKWARD_FILE}.csv"}],
    }
    study = {"scale": {"trials": 2, "epochs": 5}, "experiments": experiments}
    (folder / "study/all.yaml").write_text(yaml.safe_dump(study), encoding="utf-16")
    output = folder / "out {put} $x"
    printed = run(
        "identity_effects", "run", "study/all.yaml", "--cores", 2, "--output", output, cwd=folder
    )
    return output, printed


@pytest.mark.integration
@pytest.mark.parametrize(
    ("name", "swept", "cells"),
    [
        ("first_study", ["encoding", "fusion"], 4),
        ("consonants", ["encoding"], 3),
        ("fashion", ["encoder_sees_held_out"], 2),
        ("siamese", ["encoding", "kind", "compare"], 6),
        ("marcus_1", ["file"], 2),
        ("reber", [], 1),
        ("aba_or_abb", ["encoding", "kind", "fusion"], 8),
    ],
)
def test_each_example_gets_every_file(finished, name, swept, cells):
    output, printed = finished
    for file in FILES:
        assert (output / name / file).stat().st_size
    ratings = pd.read_csv(output / name / "ratings.csv")
    assert list(ratings) == [*swept, "trial", "probe", "rating"]
    assert ratings["rating"].between(0, 1).all()
    accuracy = pd.read_csv(output / name / "accuracy.csv")
    assert list(accuracy) == [*swept, "trial", "split", "accuracy"]
    assert len(accuracy) == cells * 2 * 2
    assert "for 5 epochs" in (output / name / "methods.md").read_text("utf-8")
    assert f"{name}: 2 trials" in printed
    assert str(output / name) in printed


@pytest.mark.integration
def test_a_finished_study_is_shown_without_starting_snakemake(finished):
    output, first = finished
    arguments = ["identity_effects", "run", "study/all.yaml", "--output", output]
    command = [sys.executable, "-X", "importtime", "-m", *arguments]
    done = subprocess.run(command, cwd=output.parent, capture_output=True, text=True, check=True)
    notice, findings = done.stdout.split("\n", 1)
    assert notice.startswith("Nothing to do") and findings in first
    assert not re.search(r"\| +(snakemake|tensorflow|matplotlib)$", done.stderr, re.MULTILINE)


@pytest.mark.integration
def test_only_the_studys_experiments_run(finished):
    output, _ = finished
    assert not {"mnist", "figures", "alphabet_lstm"} & {path.name for path in output.iterdir()}


@pytest.mark.integration
def test_the_encoder_can_be_kept_from_the_held_out_classes(finished):
    from identity_effects.store import storage

    files = finished[0].glob("cnn/*/epoch_001_softmax_test.h5")
    widths = [storage.load(file, "encodings").arrays["vectors"].shape[1] for file in files]
    assert sorted(widths) == [8, 10]
    methods = (finished[0] / "fashion/methods.md").read_text("utf-8")
    assert "test images of images.npz, and it saw or never saw the held-out classes" in methods


@pytest.mark.integration
def test_a_file_with_awkward_names_gives_the_ratings_of_one_hot_and_runs_nothing(finished):
    output, _ = finished
    ratings = api.load_results(output / "awkward").ratings.groupby("encoding")["rating"]
    assert list(ratings.get_group(AWKWARD_FILE)) == list(ratings.get_group("one-hot"))
    assert not list(output.parent.rglob("ran"))
    for table in (output / "awkward").glob("*.csv"):
        text = pd.read_csv(table, dtype=str, keep_default_na=False).to_numpy().ravel()
        assert not any(cell.startswith("=") for cell in text)


@pytest.mark.integration
def test_python_gives_the_workflows_numbers(finished):
    stored = api.load_results(finished[0] / "first_study").ratings
    task = api.make_task("alphabet", "distributed", trials=2)
    ours = api.train(task, epochs=5, fusion=["none", "mid"]).ratings
    theirs = stored[stored["encoding"] == "distributed"].drop(columns="encoding")
    pd.testing.assert_frame_equal(ours, theirs.reset_index(drop=True), atol=1e-6)


def test_init_writes_a_study_that_check_accepts_and_never_overwrites(tmp_path, capsys):
    study = tmp_path / "study.yaml"
    assert main(["init", str(study)]) == 0
    assert main(["check", str(study)]) == 0
    printed = capsys.readouterr().out
    assert "first_study: 4 cells of 40 trials" in printed
    assert "no gap expected" in next(
        line for line in printed.splitlines() if "one-hot, fusion none" in line
    )
    study.write_text("mine")
    assert main(["init", str(study)]) == 2
    assert study.read_text() == "mine"


def test_check_reads_the_data_and_names_the_line(tmp_path, capsys):
    (tmp_path / "codes.csv").write_text("a,1,0\nb,0,1\nc,1\nd,1,1\ne,2,2\n")
    (tmp_path / "s.yaml").write_text(
        "experiments: {e: {task: alphabet, encoding: {file: codes.csv}}}"
    )
    assert main(["check", str(tmp_path / "s.yaml")]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "codes.csv, line 3" in line


@pytest.mark.parametrize("command", [["check"], ["run", "--cores", "1"]])
def test_classes_that_the_images_lack_are_refused_before_the_cnn_trains(tmp_path, capsys, command):
    train, test = np.random.default_rng(0).integers(256, size=(2, 130, 8, 8), dtype=np.uint8)
    labels = np.arange(130) % 10
    np.savez(tmp_path / "i.npz", x_train=train, y_train=labels, x_test=test, y_test=labels)
    (tmp_path / "s.yaml").write_text(
        "experiments: {e: {task: {kind: digits, images: i.npz, held_out: [sandal, bag]}}}"
    )
    assert main([*command, str(tmp_path / "s.yaml")]) == 2
    assert "i.npz: the held-out 'sandal' is not among" in capsys.readouterr().err
