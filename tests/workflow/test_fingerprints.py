import pytest

from identity_effects.engine.fingerprints import content_digest, package_sources, sources
from identity_effects.locations import PACKAGE

SOURCE = 'def scale(x, by=None):\n    """Doubles."""\n    return f"{x:.{by}f}", x * 2\n'


def digest_of(source, folder):
    (folder / "module.py").write_text(source)
    return content_digest(folder / "module.py")


def test_a_digest_is_the_same_in_every_python(tmp_path):
    """A conda environment or a cluster's node may run another version than the planner."""
    assert digest_of(SOURCE, tmp_path) == "737fbca5c4b54c9d"


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("Doubles.", "Twice x.", True),
        ("x * 2", "(x*2)  # why", True),
        ("x * 2", "x * 2.0", False),
        ("x * 2", "2 * x", False),
        ("None", "'None'", False),
        ("=None", "", False),
    ],
)
def test_only_code_counts(tmp_path, old, new, is_same):
    edited = SOURCE.replace(old, new)
    assert (digest_of(edited, tmp_path) == digest_of(SOURCE, tmp_path)) == is_same


def test_imports_are_followed_into_functions_and_packages(tmp_path):
    (tmp_path / "parts").mkdir()
    files = {
        "model.py": "import json\ndef build():\n    from parts import layer\n",
        "parts/__init__.py": "",
        "parts/layer.py": "from .sizes import WIDTH\n",
        "parts/sizes.py": "import model\n",
        "parts/sizes.csv": "",
    }
    for name, source in (files | {"unused.py": ""}).items():
        (tmp_path / name).write_text(source)
    assert set(sources([tmp_path / "model.py"], tmp_path)) == {tmp_path / name for name in files}


@pytest.mark.parametrize("stage", ["make_datasets", "train_cells", "train_cnn", "encode_images"])
def test_no_costly_stage_depends_on_code_that_only_reads_its_results(stage):
    folders = {path.relative_to(PACKAGE).parts[0] for path in package_sources(f"stages.{stage}")}
    assert not folders & {"analysis", "cli", "config", "papers", "planning", "reporting"}
