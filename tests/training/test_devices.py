"""What is done about a GPU, with stand-ins for TensorFlow and for NVIDIA's driver."""

import sys
from unittest import mock

import pytest

from identity_effects.training import devices

ONE_GPU = "echo 'GPU 0: Tesla T4 (UUID: GPU-1a2b)'"
ANOTHER = ONE_GPU.replace("1a2b", "3c4d")


@pytest.fixture
def notice(tmp_path, monkeypatch, capsys):
    def notice(driver, usable=(), visible=None):
        if driver:
            (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{driver}\n")
            (tmp_path / "nvidia-smi").chmod(0o755)
        if visible is not None:
            monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
        tensorflow.config.list_physical_devices.return_value = usable
        with devices.started_on_best_device(threads=1):
            return capsys.readouterr().err

    monkeypatch.setitem(sys.modules, "tensorflow", tensorflow := mock.Mock())
    monkeypatch.setattr(devices, "runtime", mock.Mock())
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return notice


@pytest.mark.parametrize("visible", [None, "0"])
def test_a_gpu_that_tensorflow_cannot_use_is_named_with_the_mend(notice, visible):
    text = notice(ONE_GPU, visible=visible)
    assert "(Tesla T4)" in text and ".[gpu]" in text


@pytest.mark.parametrize(
    "machine",
    [
        {"driver": None},
        {"driver": "echo 'No devices found.'; exit 6"},
        {"driver": ONE_GPU, "usable": ["GPU:0"]},
        {"driver": ONE_GPU, "visible": "-1"},
        {"driver": ONE_GPU, "visible": ""},
    ],
)
def test_otherwise_nothing_is_said(notice, machine):
    assert notice(**machine) == ""


def test_jobs_share_a_lock_only_if_they_share_a_gpu(notice, monkeypatch):
    monkeypatch.setattr(devices, "FileLock", lock := mock.MagicMock())
    for driver, visible in [(ONE_GPU, "0"), (ONE_GPU, "0"), (ANOTHER, "0"), (ONE_GPU, "1")]:
        notice(driver, usable=["GPU:0"], visible=visible)
    first, same, *others = (call.args[0] for call in lock.call_args_list)
    assert first == same and len({first, *others}) == 3


def test_a_gpu_computes_in_full_single_precision(notice):
    notice(ONE_GPU, usable=["GPU:0"])
    switch = sys.modules["tensorflow"].config.experimental.enable_tensor_float_32_execution
    switch.assert_called_once_with(False)
