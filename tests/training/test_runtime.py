import os
import subprocess
import sys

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
