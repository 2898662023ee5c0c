"""How the SLURM profile polls, given what a stand-in for `scontrol` says about the cluster."""

import os
from unittest import mock

import pytest
from snakemake.profiles import ProfileConfigFileParser

from project import ROOT


@pytest.fixture
def read_profile(tmp_path):
    def read_profile(storage, age):
        (tmp_path / "scontrol").write_text(
            f"#!/bin/sh\necho 'AccountingStorageType   = {storage}\nMinJobAge     = {age} sec'\n"
        )
        (tmp_path / "scontrol").chmod(0o755)
        with (ROOT / "profiles" / "slurm" / "config.yaml").open() as stream:
            return ProfileConfigFileParser().parse(stream)

    with mock.patch.dict(os.environ, {"PATH": str(tmp_path)}, clear=True):
        yield read_profile


def test_with_accounting_the_executor_keeps_its_own_choice(read_profile, capsys):
    assert "slurm-status-command" not in read_profile("accounting_storage/slurmdbd", age=10)
    assert not capsys.readouterr().err


@pytest.mark.parametrize("storage", ["accounting_storage/none", "(null)"])
def test_without_accounting_squeue_is_asked_about_every_partition(read_profile, capsys, storage):
    assert read_profile(storage, age=300)["slurm-status-command"] == "squeue"
    assert os.environ["SQUEUE_ALL"]
    assert not capsys.readouterr().err


def test_a_cluster_that_forgets_jobs_between_polls_is_named(read_profile, capsys):
    read_profile("(null)", age=10)
    assert "MinJobAge is 10 s" in capsys.readouterr().err
