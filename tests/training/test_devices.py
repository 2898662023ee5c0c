"""The notice about an unusable GPU, with stand-ins for TensorFlow and for NVIDIA's driver."""

import sys
from unittest import mock

import pytest

from identity_effects.training import devices

ONE_GPU = "echo 'GPU 0: Tesla T4 (UUID: GPU-1a2b)'"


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
