"""A user's model is keyed by all that it imports and reads, wherever the project lies."""

import importlib
import shutil
import subprocess
import sys
import textwrap

import h5py
import numpy as np
import pytest
from joblib.externals import loky
from safetensors.numpy import save_file

from identity_effects import api
from identity_effects.config.loading import load_config
from identity_effects.config.serialised import serialise
from identity_effects.errors import InputError
from identity_effects.fingerprints.digests import planned_digest
from identity_effects.fingerprints.modules import module_at, source_at
from identity_effects.learners.common.kinds import restore_learner
from identity_effects.learners.libraries import scikit_learn

HEAD = """\
import importlib, json, os, h5py, numpy as np
from pathlib import Path
from safetensors import safe_open
from sklearn.svm import SVC
HERE = Path(__file__).parent
"""
TASK = api.make_task({"kind": "vectors", "dimension": 3}, trials=1)


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def save(path, number):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".h5":
        with h5py.File(path, "w") as file:
            file["C"] = number
    elif path.suffix == ".safetensors":
        save_file({"C": np.array([number])}, path)
    else:
        path.write_text(f"C = {number}" if path.suffix == ".py" else str(number))


def project(folder, formula="1", top="", learner=""):
    (folder / "models").mkdir(parents=True, exist_ok=True)
    source = f"{HEAD}{textwrap.dedent(top)}\ndef build(shape, learner): return SVC(C={formula})"
    (folder / "models/model.py").write_text(source)
    learner = f"{{kind: 'models/model.py:build', {learner}}}"
    (folder / "study.yaml").write_text(
        f"experiments: {{e: {{task: alphabet, learner: {learner}}}}}"
    )
    return folder


def model_files(cell):
    return serialise(cell).learner.files


def cells(folder):
    planned_digest.cache_clear()
    source_at.cache_clear()
    module_at.cache_clear()
    return load_config([folder / "study.yaml"], {"papers": False}).experiments["e"].cells


def key(folder):
    return serialise(cells(folder)[0]).learner.values


@pytest.mark.parametrize(
    ("file", "top", "formula"),
    [
        ("models/c.json", "C = json.loads((HERE / 'c.json').read_text())", "C"),
        ("models/c.txt", "", "float(np.loadtxt(HERE / 'c.txt'))"),
        ("models/c.h5", "", "h5py.File(f'{HERE}/c.h5')['C'][()]"),
        ("models/c.safetensors", "", "safe_open(f'{HERE}/c.safetensors', 'np').get_tensor('C')"),
        ("data/c.txt", "", "int(open('data/c.txt').read())"),
        ("models/helper.py", "from helper import C", "C"),
        ("models/parts/deep.py", "", "importlib.import_module('parts.deep').C"),
        ("common.py", "from common import C", "C"),
        ("lib/far.py", "import sys; sys.path.append(str(HERE.parent / 'lib')); import far", "1"),
        (
            "models/late.txt",
            "class SVC(SVC):\n def fit(self, *data): open(HERE / 'late.txt'); return self",
            "1",
        ),
    ],
)
def test_an_edit_changes_the_key_and_a_move_does_not(file, top, formula, tmp_path):
    folder = project(tmp_path / "old", formula, top)
    save(folder / file, 1)
    before = key(folder)
    folder = folder.rename(tmp_path / "new")
    (folder / "models/notes.txt").write_text("never read")
    assert key(folder) == before
    save(folder / file, 2)
    assert key(folder) != before


def test_a_file_that_an_option_names_counts_for_its_cell_alone(tmp_path):
    project(tmp_path, learner="options: {weights: [a.bin, b.bin]}")
    for name in "ab":
        save(tmp_path / f"{name}.bin", 1)
    names = [{file.name for file in model_files(cell)} for cell in cells(tmp_path)]
    assert names == [{"model.py", "a.bin"}, {"model.py", "b.bin"}]


def test_a_package_on_the_path_counts(tmp_path, monkeypatch):
    save(tmp_path / "source/lab/sizes.py", 1)
    monkeypatch.syspath_prepend(tmp_path / "source")
    before = key(project(tmp_path / "study", "C", "from lab.sizes import C"))
    save(tmp_path / "source/lab/sizes.py", 2)
    assert key(tmp_path / "study") != before


@pytest.mark.parametrize(
    ("file", "top", "formula"),
    [
        ("parts/b.txt", "", "len(os.listdir(HERE / 'parts'))"),
        ("parts/b.txt", "", "sum(int(f.read_text()) for f in HERE.rglob('*.txt'))"),
        ("flag", "", "1 + (HERE / 'flag').exists()"),
        ("flag", "", "1 + os.path.exists(f'{HERE}/flag')"),
        ("local.py", "try: from local import C\nexcept ImportError: C = 1", "C"),
    ],
)
def test_a_file_that_appears_changes_the_key(file, top, formula, tmp_path):
    save(project(tmp_path, formula, top) / "models/parts/a.txt", 1)
    before = key(tmp_path)
    save(tmp_path / "models" / file, 1)
    assert key(tmp_path) != before


def test_what_a_model_writes_does_not_count(tmp_path):
    top = """
        import logging, tempfile
        logging.FileHandler(HERE / "log.txt").stream.write("built")
        with open(HERE / "log.txt", "a") as log: log.write("again")
        Path(scratch := tempfile.mkdtemp(dir=HERE.parent), "x").write_text("1")
    """
    project(tmp_path, "int(Path(scratch, 'x').read_text())", top)
    save(tmp_path / "models/log.txt", 0)
    assert [file.name for file in model_files(cells(tmp_path)[0])] == ["model.py"]
    assert not key(tmp_path)["noticed"]


@pytest.mark.parametrize(
    "store", ["CACHE.write_text('2')", "(new := HERE / 'new').write_text('2'); new.rename(CACHE)"]
)
def test_a_models_own_cache_is_an_input_from_the_first_run_and_its_scratch_never(store, tmp_path):
    top = f"""
        if not (CACHE := HERE / "cache.txt").exists(): {store}; C = 2
        else: C = int(CACHE.read_text())
        class SVC(SVC):
            def fit(self, inputs, labels):
                (HERE / "scratch").write_text(str(inputs.shape)); (HERE / "scratch").read_text()
                return super().fit(inputs, labels)
    """
    before = key(project(tmp_path, "C", top))
    (cell,) = cells(tmp_path)
    cell.learner.fit(TASK.datasets[0], 0, 0)
    cell.learner.confirm_reads(list(map(str, model_files(cell))))
    assert {file.name for file in model_files(cell)} == {"model.py", "cache.txt"}
    assert key(tmp_path) == before


@pytest.mark.parametrize("results", [".", "results"])
def test_results_in_the_studys_folder_do_not_count_and_the_rest_still_does(results, tmp_path):
    folder = project(tmp_path / "study", "len(list(HERE.parent.rglob('*.txt'))) + 1")
    before = key(folder)
    for name in (".receipts/a/b.json", "e/experiment.json", "e/findings.txt", "index.html"):
        save(folder / results / name, 1)
    save(folder / results / "trials/batches/e.txt", 1)
    assert key(folder) == before
    save(folder / "models/more.txt", 1)
    assert key(folder) != before


@pytest.mark.parametrize("formula", ["os.getenv('PENALTY', 1)", "os.environ.get('PENALTY') or 1"])
def test_a_variable_counts_unless_it_tells_of_the_machine(formula, tmp_path, monkeypatch):
    project(
        tmp_path,
        f"float({formula})",
        "{**os.environ}, os.getenv('SLURM_JOB_ID'), os.getenv('TMPDIR')",
    )
    keys = [key(tmp_path)]
    for value in ("2.125", "3"):
        monkeypatch.setenv("PENALTY", value)
        keys.append(key(tmp_path))
    assert len(set(map(str, keys))) == 3 and "2.125" not in str(keys)
    for name in ("SLURM_JOB_ID", "TMPDIR", "UNREAD", "XDG_CACHE_HOME"):  # as on a node
        monkeypatch.setenv(name, str(tmp_path))
    assert key(tmp_path) == keys[-1]


def test_namesakes_that_trade_places_are_another_model(tmp_path):
    project(tmp_path, "int(open('a/c').read()) / int(open('b/c').read())")
    keys = []
    for numbers in ((1, 2), (2, 1)):
        for name, number in zip("ab", numbers, strict=True):
            save(tmp_path / name / "c", number)
        keys.append(key(tmp_path))
    assert keys[0] != keys[1]


def test_an_unchanged_model_is_not_built_again(tmp_path, monkeypatch):
    before = key(project(tmp_path))
    monkeypatch.delattr(loky, "get_reusable_executor")
    assert key(tmp_path) == before


def test_a_cache_that_cannot_be_written_does_no_harm(tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert isinstance(cells(project(tmp_path))[0].learner, scikit_learn.Settings)


def test_training_refuses_a_file_that_the_key_lacks(tmp_path):
    top = """
        class SVC(SVC):
            def fit(self, inputs, labels):
                if inputs.shape[1] == 6: open(HERE / "rare.txt").close()
                return super().fit(inputs, labels)
    """
    save(project(tmp_path, top=top) / "models/rare.txt", 1)
    (cell,) = cells(tmp_path)
    cell.learner.fit(TASK.datasets[0], 0, 0)
    with pytest.raises(InputError, match=r"reads .*rare\.txt in training"):
        cell.learner.confirm_reads(list(map(str, model_files(cell))))


def test_each_model_gets_its_own_helper_and_a_notebook_sees_an_edit(tmp_path, monkeypatch):
    def penalties():
        kinds = [
            {"kind": f"{tmp_path}/{name}/models/model.py:build", "name": name} for name in "ab"
        ]
        trained = api.train(TASK, kinds, keep="weights")
        return [trained.network(kind=name).classifier.C for name in "ab"]

    for name, number in (("a", 1), ("b", 2)):
        save(project(tmp_path / name, "C", "from helper import C") / "models/helper.py", number)
    save(tmp_path / "notebook/helper.py", 9)
    monkeypatch.syspath_prepend(tmp_path / "notebook")
    monkeypatch.setitem(sys.modules, "helper", notebooks := __import__("helper"))
    assert penalties() == [1, 2]
    save(tmp_path / "b/models/helper.py", 3)
    assert penalties() == [1, 3]
    assert sys.modules.pop("helper") is notebooks


def test_a_function_is_recognised_by_what_it_returns():
    def disguised(shape):
        return importlib.import_module("sklearn.svm").SVC()

    assert list(api.train(TASK, disguised).losses["epoch"]) == [1]
    with pytest.raises(
        InputError, match=r"returned tuple; return a model of keras, pytorch or scikit-learn"
    ):
        api.train(TASK, lambda shape: shape)


def test_a_classifier_that_an_earlier_release_stored_is_one_still():
    learner = restore_learner({"kind": "mine.py:build (classifier)", "options": {"C": 2}})
    assert learner == scikit_learn.Settings(kind="mine.py:build", options={"C": 2})


@pytest.mark.integration
def test_keras_weights_count_and_planning_imports_no_tensorflow(tmp_path):
    import keras

    def build(shape):
        return keras.Sequential([keras.Input(shape), keras.layers.GRU(1, "sigmoid")])

    project(tmp_path)
    (tmp_path / "models/model.py").write_text(
        "import keras\ndef build(shape):\n"
        "    model = keras.Sequential([keras.Input(shape), keras.layers.GRU(1, 'sigmoid')])\n"
        "    model.load_weights(f'{shape[1]}.weights.h5')\n    return model"
    )
    build((2, 26)).save_weights(tmp_path / "26.weights.h5")
    assert {file.name for file in model_files(cells(tmp_path)[0])} == {"model.py", "26.weights.h5"}
    assert not key(tmp_path)["noticed"]
    shutil.copy(tmp_path / "study.yaml", study := tmp_path / "again.yaml")
    script = (
        "import sys; from identity_effects.config.loading import load_config, Path;"
        "from identity_effects.planning.plan import make_plan;"
        f"make_plan(load_config([Path({str(study)!r})], {{'papers': False}}));"
        "sys.exit(len({'tensorflow', 'joblib'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_sweep_that_the_function_ignores_is_refused():
    import keras

    def build(shape, learner):
        layers = [keras.layers.GRU(learner.units), keras.layers.Dense(1, "sigmoid")]
        return keras.Sequential([keras.Input(shape), *layers])

    with pytest.raises(InputError, match=r"^learner\.depth: .* never reads `learner\.depth`"):
        api.train(TASK, build, units=[2, 3], depth=[1, 2])
