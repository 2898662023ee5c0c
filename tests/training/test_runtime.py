import os
import subprocess
import sys
import tomllib
from importlib import metadata
from unittest import mock

from packaging.requirements import Requirement
from packaging.version import Version

from identity_effects.training import runtime
from project import ROOT

SCRIPT = """
import gc, os, sys
from identity_effects.training.runtime import configure
configure(1)
import tensorflow as tf
print(int(tf.function(lambda x: x @ x, jit_compile=True)(tf.ones((3, 3)))[0, 0]))
print(os.environ["XLA_FLAGS"])
print(gc.isenabled(), "keras" in sys.modules, tf.keras.optimizers.SGD(0.5).learning_rate.numpy())
"""


def test_tensorflow_starts_quietly_and_keeps_the_users_flags():
    environment = os.environ | {"XLA_FLAGS": "--xla_cpu_prefer_vector_width=256"}
    environment.pop("TF_CPP_MIN_LOG_LEVEL", None)
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stderr == ""
    product, flags, imports = done.stdout.splitlines()
    assert product == "3"
    assert imports == "True False 0.5"
    assert flags.count("vector_width") == 1
    assert "vector_width=256" in flags


def test_the_cnns_flags_do_not_depend_on_what_the_parent_process_started(monkeypatch):
    for name in ("import_tensorflow", "_keep_freed_memory"):
        monkeypatch.setattr(runtime, name, mock.Mock())

    def flags_after(*starts):
        with mock.patch.dict(os.environ, XLA_FLAGS="--mine=1"):
            for in_pieces in starts:
                runtime.configure(1, in_pieces)
            return os.environ["XLA_FLAGS"]

    assert flags_after(False, True) == flags_after(True) != flags_after(False)
    assert flags_after(True).endswith(" --mine=1")


def test_a_fatal_error_at_the_start_is_not_silenced():
    environment = os.environ | {"TF_XLA_FLAGS": "--tf_no_such_flag"}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True
    )
    assert done.stderr.endswith("Unknown flag in TF_XLA_FLAGS: --tf_no_such_flag\n")


def test_no_later_tensorflow_is_allowed_than_the_one_that_the_flags_are_tested_with():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = [*project["dependencies"], *project["optional-dependencies"]["gpu"]]
    tested = Version(metadata.version("tensorflow"))
    allowed = [need.specifier for need in map(Requirement, lines) if need.name == "tensorflow"]
    later = f"{tested.major}.{tested.minor + 1}"
    assert [(tested in versions, later in versions) for versions in allowed] == [(True, False)] * 2
