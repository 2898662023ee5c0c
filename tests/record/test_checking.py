"""tools/check_record.py, on the record of a quick run."""

import subprocess
import sys

import pandas as pd
import pytest

from identity_effects.locations import PROJECT

QUICK = PROJECT / "config/quick.yaml"


@pytest.mark.slow
def test_a_record_matches_until_one_of_its_values_is_changed(tmp_path):
    python = [sys.executable, "-m", "identity_effects", "reproduce", "record", "--quick"]
    subprocess.run([*python, "--output", tmp_path, "--config", "papers=[replication]"], check=True)
    command = [sys.executable, PROJECT / "tools/check_record.py", "--configfile", QUICK]
    command += ["--record", tmp_path / "record"]

    intact = subprocess.run(command, capture_output=True, text=True)
    assert intact.returncode == 0 and "2 of 2 trials match" in intact.stdout

    file = tmp_path / "record/replication_ratings.csv"
    ratings = pd.read_csv(file)
    ratings.loc[(ratings["encoding"] == "haar") & (ratings["probe"] == "YZ"), "rating"] += 1e-9
    ratings.to_csv(file, index=False)
    changed = subprocess.run(command, capture_output=True, text=True)
    assert changed.returncode == 1 and "1 of 2 trials match" in changed.stdout
    assert "1e-09" in next(line for line in changed.stdout.splitlines() if "haar" in line)
