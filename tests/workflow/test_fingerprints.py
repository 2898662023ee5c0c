"""Which edits change a fingerprint, on small made-up packages and on the real one."""

import keyword
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identity_effects.fingerprints import reach
from identity_effects.fingerprints.digests import content_digest, planned_digest
from identity_effects.fingerprints.modules import source_at
from identity_effects.fingerprints.remembered import Remembered
from identity_effects.locations import PACKAGE

SOURCE = '''
import sys
from dataclasses import dataclass
from typing import ClassVar

LIMIT = 3

@dataclass
class Box:
    side: int
    count: ClassVar[int] = 2

def warn(text):
    print(text, file=sys.stderr)

def scale(x: float, by=None, rng=None) -> float:
    """Doubles."""
    mend = "Lower it."
    if x > LIMIT:
        raise ValueError(f"{x} is too large. {mend}")
    assert by != 0, "not zero"
    print(f"scaling {len(x)} values", file=sys.stderr)
    warn("almost there")
    low, high = min(x), max(x)
    unit = "cm"
    squares = [side * side for side in x]
    return f"{x:.{by}f}", x * 2, high - low, squares, unit
'''


def digest_of(source, folder):
    (folder / "module.py").write_text(source)
    return content_digest(folder / "module.py")


def test_a_digest_is_the_same_in_every_python(tmp_path):
    """A conda environment or a cluster's node may run another version than the planner."""
    assert digest_of(SOURCE, tmp_path) == "163cdd824d5a2c4f"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Doubles.", "Twice x."),
        ("x * 2", "(x*2)"),
        ("x: float", "x: int | None"),
        (" -> float", ""),
        ("squares =", "squares: list[float] ="),
        ("is too large", "exceeds {LIMIT}"),
        ("Lower it.", "Choose less."),
        ("not zero", "must not be zero"),
        ("scaling {len(x)} values", "starting"),
        ("almost there", "nearly done"),
        ("    low, high", '    print("here")\n    low, high'),
        ("low", "least"),
        ("side * side for side", "s * s for s"),
        ("LIMIT = 3", '__version__ = "0.2"\nLIMIT = 3'),
    ],
)
def test_what_is_not_code(tmp_path, old, new):
    assert old in SOURCE
    assert digest_of(SOURCE.replace(old, new), tmp_path) == digest_of(SOURCE, tmp_path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x * 2", "x * 2.0"),
        ("x * 2", "2 * x"),
        ("by=None", "by='None'"),
        ("high - low", "low - high"),
        ("min(x), max(x)", "max(x), min(x)"),
        ("ValueError", "KeyError"),
        ("x > LIMIT", "x >= LIMIT"),
        ('"cm"', '"mm"'),
        ("by", "places"),  # callers may pass it by name
        ("ClassVar[int]", "int"),
        ("{len(x)}", "{rng.random()}"),
        ('values", file=sys.stderr', 'values", file=rng'),
        ("import sys", "import numpy as sys"),
    ],
)
def test_what_is_code(tmp_path, old, new):
    assert old in SOURCE
    assert digest_of(SOURCE.replace(old, new), tmp_path) != digest_of(SOURCE, tmp_path)


NAMES = st.from_regex(r"[a-z]{1,2}", fullmatch=True).filter(lambda n: not keyword.iskeyword(n))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("abg") | NAMES, min_size=7, max_size=7))
def test_functions_with_one_digest_compute_the_same(tmp_path_factory, names):
    template = (
        "g = 7\ndef f():\n    {} = 2\n    {} = 3\n"
        "    return [{} * 10 + {} for {} in range({})], {}\n"
    )

    def result(source):
        exec(source, space := {})
        try:
            return space["f"]()
        except (NameError, TypeError):
            return None

    folder = tmp_path_factory.getbasetemp()
    for other in ("abababg", "ababbag", "abaabbg"):
        sources = [template.format(*spelling) for spelling in (names, other)]
        if digest_of(sources[0], folder) == digest_of(sources[1], folder):
            assert result(sources[0]) == result(sources[1])
    renamed = [name if name == "g" else f"{name}_" for name in names]
    if {*names[2:4], *names[5:]} <= {*names[:2], "g"}:
        assert digest_of(template.format(*renamed), folder) == digest_of(sources[0], folder)


TOY = {
    "stages/work.py": """
from toy import parts
from toy.base import Fixed
from toy.idle import unused

def run(job):
    from toy.late import finish
    size = parts.first(job)
    return finish(size, Fixed(), job.module.Settings(**job.values).build())
""",
    "parts.py": "STEP = 1\ndef first(x):\n    return x + STEP\ndef second(x):\n    return x - 5\n",
    "late.py": "def finish(*values):\n    return values[1:]\n",
    "idle.py": "def unused():\n    return 6\n",
    "base.py": """
from pydantic import BaseModel
class Base(BaseModel):
    rate: float = 0.5
class Shared(BaseModel):
    depth: int = 3
class Fixed(Shared):
    width: int = 4
class Inner(BaseModel):
    def area(self):
        return 9
""",
    "kind.py": """
from toy.base import Base, Inner
class Settings(Base):
    units: int = 8
    inner: Inner
    def doubled(self):
        return 2 * self.units
    def describe(self):
        return "a toy"
    def size(self):
        return 11
    def build(self):
        size = 12
        return size
""",
}


def toy_digest(folder, monkeypatch, edits, numbers_only=True):
    package = folder / "toy"
    for name, source in TOY.items():
        for old, new in edits:
            source = source.replace(old, new)
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(source)
    monkeypatch.setattr(reach, "PACKAGE", package)
    return reach._work_out("work", ("kind",), numbers_only)[0]


@pytest.mark.parametrize(
    ("edits", "counts"),
    [
        ([("STEP = 1", "STEP = 2")], True),
        ([("values[1:]", "values[2:]")], True),
        ([("size = 12", "size = 13")], True),
        ([("2 * self.units", "3 * self.units")], True),
        ([("return 9", "return 10")], True),
        ([("parts.first", "parts.second")], True),
        # Settings that the stage makes itself are not in the key.
        ([("width: int = 4", "width: int = 5")], True),
        ([("depth: int = 3", "depth: int = 2")], True),
        # What an import does counts, even if no name is taken from it.
        ([("def unused", "import random\nrandom.seed(1)\ndef unused")], True),
        ([("def unused", "import random\n_ = random.seed(1)\ndef unused")], True),
        ([("def unused", "import patches\ndef unused")], True),
        ([("def unused", "@register\ndef unused")], True),
        ([("x - 5", "x - 6")], False),
        ([("return 6", "return 7")], False),
        ([("a toy", "a plaything")], False),
        ([("return 11", "return 12")], False),
        ([("units: int = 8", "units: int = 9\n    added: bool = False")], False),
        ([("rate: float = 0.5", "rate: float = 0.1")], False),
        ([("finish", "conclude")], False),
    ],
)
def test_only_what_a_stage_reaches_counts(tmp_path, monkeypatch, edits, counts):
    before = toy_digest(tmp_path / "before", monkeypatch, [])
    assert (toy_digest(tmp_path / "after", monkeypatch, edits) != before) == counts


@pytest.mark.parametrize(
    ("reaching", "edit"),
    [
        (("parts.first(job)", "getattr(parts, job.name)(job)"), ("x - 5", "x - 6")),
        (("x + STEP", "globals()[x]"), ("x - 5", "x - 6")),
        (("parts.first(job)", "job.task.size()"), ("return 11", "return 12")),
    ],
)
def test_what_might_be_reached_counts(tmp_path, monkeypatch, reaching, edit):
    before = toy_digest(tmp_path / "before", monkeypatch, [reaching])
    assert toy_digest(tmp_path / "after", monkeypatch, [reaching, edit]) != before


@pytest.mark.parametrize("edit", [("a toy", "a plaything"), ("units: int = 8", "units: int = 9")])
def test_descriptions_and_defaults_count_for_other_stages(tmp_path, monkeypatch, edit):
    before = toy_digest(tmp_path / "before", monkeypatch, [], numbers_only=False)
    assert toy_digest(tmp_path / "after", monkeypatch, [edit], numbers_only=False) != before


@pytest.mark.parametrize("stage", ["make_datasets", "train_cells", "train_cnn", "encode_images"])
def test_no_costly_stage_depends_on_code_that_only_reads_its_results(stage):
    folders = {path.relative_to(PACKAGE).parts[0] for path in reach.stage_code(stage).files}
    assert not folders & {"analysis", "cli", "config", "papers", "planning", "reporting"}


@pytest.mark.parametrize(
    "kind", ["feedforward", "lstm", "libraries.keras", "libraries.scikit_learn"]
)
def test_a_learners_trials_depend_on_no_other_learner(kind):
    walk = reach._walked("train_cells", (f"learners.{kind}",), True, reach._DESCRIPTIVE)
    assert not reach._DESCRIPTIVE & walk.methods
    reached = {getattr(statement, "name", "") for (_, statement), _ in walk.numbers}
    networks = {"Feedforward", "Lstm", "KerasModel", "FittedClassifier"}
    assert len(reached & networks) == 1


@pytest.mark.parametrize(
    ("changed", "is_kept"),
    [
        ("notes.txt", True),
        *((name, False) for name in ("a.py", "new.py", "a.csv", "linked/b.py")),
        ("__pycache__/fingerprints.json", False),
    ],
)
def test_fingerprints_are_remembered_until_the_package_changes(tmp_path, changed, is_kept):
    def remembered(value):
        source_at.cache_clear()  # as in a new process
        planned_digest.cache_clear()
        memory = Remembered(package)
        found = memory.value("stage", lambda: value)
        memory.save()
        return found

    for folder in (package := tmp_path / "package", tmp_path / "elsewhere"):
        folder.mkdir()
    (package / "linked").symlink_to(tmp_path / "elsewhere")
    for name in ("a.py", "a.csv", "linked/b.py"):
        (package / name).write_text("first")
    assert remembered("first") == remembered("second") == "first"
    path = package / changed
    path.write_text(path.read_text().replace("first", "other") if path.exists() else "")
    assert remembered("third") == ("first" if is_kept else "third")


def costly_keys(project):
    rules = ("train_cnn", "encode_images", "make_datasets", "train_cells")
    return {
        (job["rule"], job["name"], job["key"]) for job in project.plan() if job["rule"] in rules
    }


def test_an_upgrade_that_changes_no_number_retrains_nothing(fresh):
    before = costly_keys(fresh)
    fresh.replace("training/fitting.py", "coming", "next_orders")
    fresh.replace("training/fitting.py", "seed: int", "seed: np.integer")
    fresh.replace("training/programs.py", "trains more slowly", "is slower")
    fresh.replace("cnn/training.py", "Lower the CNN", "Reduce the CNN")
    fresh.replace("cnn/training.py", "resuming after", "going on after")
    fresh.replace("learners/feedforward.py", "a feedforward {", "a dense {")
    fresh.replace("learners/feedforward.py", "6e10", "7e10")
    fresh.replace("learners/feedforward.py", "3e-9", "4e-9")
    fresh.replace("training/keras_export.py", "default_rng(0)", "default_rng(1)")
    fresh.replace("learners/custom/options.py", "REHEARSED = 1000", "REHEARSED = 500")
    fresh.replace("tasks/alphabet.py", "le=100", "le=200")
    fresh.replace("tasks/alphabet.py", "two equal symbols", "twins")
    fresh.replace("tasks/alphabet.py", "1), 2", "2), 2")
    fresh.replace("tasks/templates.py", '"words"', '"other words"')
    fresh.replace("encodings/file.py", "the vectors of", "vectors from")
    fresh.replace("encodings/file.py", '".gz"', '".gzip"')
    fresh.replace("encodings/cnn.py", "64 filters", "64 kernels")
    fresh.replace("encodings/cnn.py", "wanted.values()", "list(wanted.values())")
    fresh.replace("encodings/haar.py", "random_state=rng", "random_state=0")
    fresh.replace("cnn/jobs.py", "0.0007", "0.0008")
    fresh.replace("cnn/jobs.py", "epoch|towards", "towards|epoch")
    fresh.edit("__init__.py", '__version__ = "0.2.0"')
    for family, kind in (("learners", "lstm"), ("tasks", "alphabet"), ("encodings", "haar")):
        fresh.edit(f"{family}/another.py", (fresh.package / family / f"{kind}.py").read_text())
    for name in ("mine.csv", "images.npz"):
        (fresh.root / name).rename(fresh.root / f"renamed_{name}")
        study = fresh.root / "study.yaml"
        study.write_text(study.read_text().replace(name, f"renamed_{name}"))
    assert costly_keys(fresh) == before

    fresh.replace(
        "training/runtime.py", '"NVIDIA_TF32_OVERRIDE", "0"', '"NVIDIA_TF32_OVERRIDE", "1"'
    )
    assert {job[0] for job in costly_keys(fresh) & before} == {"make_datasets"}


def test_a_learners_description_rekeys_the_methods_that_quote_it(fresh):
    before = fresh.plan()
    fresh.replace("learners/feedforward.py", "a feedforward {", "a dense {")
    changed = {(job["rule"], job["name"]) for job in fresh.plan() if job not in before}
    quoting = {("describe_methods", "letters"), ("apply_theorems", "letters")}
    assert changed == quoting | {("write_page", "index")}


@pytest.mark.parametrize(
    ("mode", "plain"), [("TIMESTAMP", "1"), ("UNCHECKED_HASH", "1"), ("CHECKED_HASH", "2")]
)
def test_the_launcher_never_runs_outdated_bytecode(tmp_path, mode, plain):
    """Python trusts most bytecode after an edit that keeps the size and the timestamp."""
    script = f"""
import os, pathlib, py_compile
from identity_effects.engine import launch
helper = pathlib.Path("helper.py")
helper.write_text("UNITS = 1")
os.utime(helper, (1000, 1000))
py_compile.compile(helper, invalidation_mode=py_compile.PycInvalidationMode.{mode})
helper.write_text("UNITS = 2")
os.utime(helper, (1000, 1000))
print(__import__("helper").UNITS)
del __import__("sys").modules["helper"]
launch._distrust_bytecode(())
print(__import__("helper").UNITS)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.split() == [plain, "2"]


def test_the_code_of_kept_items_trains_nothing_again(fresh):
    def keys():
        return {(job["rule"], job["name"]): job["key"] for job in fresh.plan()}

    with fresh.study() as study:
        study["experiments"]["pictures"]["keep"] = ["items"]
    before = keys()
    fresh.replace("analysis/kept.py", '"trial": trial', '"trial": trial + 1')
    after = keys()
    assert after.keys() == before.keys()
    redone = {rule for rule, name in after if after[rule, name] != before[rule, name]}
    assert "collect_results" in redone and "train_cells" not in redone


@pytest.mark.integration
def test_the_theorems_checks_depend_on_the_data_that_they_make(fresh):
    def key():
        return next(job["key"] for job in fresh.plan(study=None) if job["name"] == "theory_checks")

    before = key()
    fresh.replace("tasks/alphabet.py", '"words"', '"other words"')
    assert key() != before
