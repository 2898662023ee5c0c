"""The manual's whole study, as it is printed but at a small scale, and the page that it makes."""

import re
import runpy
import shlex
from contextlib import chdir

import pandas as pd
import pytest

from project import ROOT, run

pytestmark = pytest.mark.integration
MANUAL = (ROOT / "docs/studies.md").read_text("utf-8")
# A title that would run, if the page took it for markup.
SMALL = "scale: {trials: 2, epochs: 5, label: <script>document.title = 'ran'</script>}\n"


@pytest.fixture(scope="module")
def walked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    for text, name in re.findall(r"```\w+\n(# (\w+\.\w+)\n.*?)```", MANUAL, re.S):
        (folder / name).write_text(text + SMALL * name.endswith(".yaml"), "utf-8")
    commands = re.findall(r"^identity-effects (\w+ whole\.yaml.*)", MANUAL, re.M)
    return folder, [
        run("identity_effects", *shlex.split(command), cwd=folder) for command in commands
    ]


def test_check_shows_the_cells_and_that_two_trials_are_too_few(walked):
    checked = walked[1][0]
    assert "symbols: 6 cells of 2 trials" in checked and "words: 1 cell of 2 trials" in checked
    assert "2 trials cannot reach significance among 6 cells, and 8 can" in checked


def test_the_run_prints_every_cell_and_the_claim_and_no_hash(walked):
    printed = walked[1][1]
    for count in (4, 8, 16):
        assert re.search(rf"train symbols {count}, SVM +held-out gap", printed)
    assert re.search(r"inconclusive +More symbols help", printed)
    assert not re.search(r"[0-9a-f]{16}", printed) and len(printed.splitlines()) < 50
    assert printed.endswith(f"All of it on one page: {walked[0] / 'out/index.html'}\n")


def test_the_python_example_looks_inside_a_stored_network(walked):
    with chdir(walked[0]):
        found = runpy.run_path("inside.py")
    assert found["ratings"].shape == (2,) and found["hidden"].shape == (1, 256)
    networks = found["chosen"].query("kind == 'feedforward'")
    assert set(networks["selected_learning_rate"]) <= {0.003, 0.03}
    assert set(networks["stopping_epoch"]) <= {1, 2, 3, 5}


def test_an_own_probe_is_rated(walked):
    assert "mixed" in set(pd.read_csv(walked[0] / "out/words/ratings.csv")["probe"])


def test_the_methods_are_prose_with_the_sizes_of_the_data(walked):
    text = (walked[0] / "out/symbols/methods.md").read_text("utf-8")
    assert "12, 24 or 48 training examples over 4, 8 or 16 symbols" in text
    assert "100 test examples over 50 new symbols" in text
    assert "learning rate and stopping epoch with the lowest validation loss" in text
    assert not re.search(r": \)|None|\b1 (cells|conditions)|  ", text)
    assert "We ran 2 trials" in (walked[0] / "out/words/methods.md").read_text("utf-8")


def test_the_page_holds_everything_and_needs_no_other_file(walked):
    page = (walked[0] / "out/index.html").read_text("utf-8")
    assert page.count('<img src="data:image/png;base64,') == 8 and page.count("<table>") == 10
    assert "More symbols help" in page and "lowest validation loss" in page
    assert "<pre>" not in page and ">held-out accuracy</th>" in page
    assert "&lt;script&gt;document.title" in page and "training never showed" in page
    assert page.count("<script") == 1 and not re.search(r'(src|href)="(?!data:|#)', page)
