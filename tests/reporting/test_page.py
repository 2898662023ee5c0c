"""The page of a reproduction, as text and in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from matplotlib.image import imsave

from identity_effects.config import papers
from identity_effects.config.loading import load_config
from identity_effects.planning.plan import make_plan
from identity_effects.stages import write_page
from recorded import toy_paper, write_record

MARKUP = "<img src=x onerror=\"document.title='ran'\"> [a](javascript:b) </details>"
RANKS = {"learner": ["b", "c", "a", "d"], "weights": ["9", "10,000", "–", "−3"]}
RANKS |= {f"a wide column {number}": [MARKUP] * 4 for number in range(9)}
# It opens the page in frames of two widths, and reports what a reader would meet.
READER = """<iframe src="index.html" width=1200></iframe>
<iframe src="index.html" width=340></iframe>
<script>onload = () => {
  const seen = [...document.querySelectorAll("iframe")].map(({ contentDocument: page }) => {
    const all = (selector) => [...page.querySelectorAll(selector)];
    const shown = all("table, img").filter((part) => part.checkVisibility()).map((p) => p.tagName);
    const table = page.querySelector("table");
    const sorted = [1, 1, 0].map((column) => {
      table.querySelectorAll("th button")[column].click();
      return [...table.tBodies[0].rows].map((row) => row.cells[0].textContent).join("");
    });
    page.querySelector('a[href="#table-ranks"]').click();
    const followed = page.querySelector("#table-ranks table").checkVisibility();
    all("details").forEach((part) => { part.open = true; });
    const { scrollWidth, clientWidth } = page.documentElement;
    const drawn = all("img").every((image) => image.naturalWidth > 0);
    return { shown, sorted, followed, drawn, fits: scrollWidth <= clientWidth, title: page.title };
  });
  document.body.textContent = JSON.stringify(seen);
};</script>"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    root = tmp_path_factory.mktemp("page")
    ranks = {"function": "reporting.tables:number", "caption": MARKUP, "experiments": "sure"}
    experiments = {
        name: {"task": "alphabet", "trials": 40, "learner": {"depth": [depth]}}
        for depth, name in enumerate(["sure", "open"], 1)
    }
    record = {
        "answer": [{"says": "Yes, by {sure.largest_mean:.1f}.", "when": {"sure": "supported"}}],
        "further": {"two": "open", "sure": "open"},
        "table": "ranks",
    }
    more = {"tables": {"ranks": ranks}, "title": MARKUP}
    (root / "one.yaml").write_text(toy_paper("one", experiments, more, **record))
    (root / "one.md").write_text("### Departures\n\nWe used *fewer* letters.")
    (root / "two.yaml").write_text(toy_paper("two", {"other": experiments["open"]}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(papers, "FOLDER", root)
        plan = make_plan(load_config(values={"papers": ["one", "two"], "scale": {"label": MARKUP}}))

    def measure(cell):
        return {"gap": 0.9 if cell["depth"] == 1 else cell["trial"] % 2}

    folder = write_record(root / "results", plan, measure, tables={"ranks": RANKS})
    for figure in folder.glob("figures/*.png"):
        imsave(figure, [[0, 1]])
    job, path = plan.jobs["write_page", "index"], root / "results/index.html"
    inputs = {label: path.parent / name for label, name in job.inputs.items()}
    write_page.run(
        SimpleNamespace(results=path.parent, settings=job.settings, inputs=inputs, outputs=[path])
    )
    return path


def test_the_answer_comes_first_then_the_figure_and_the_verdicts_are_folded(index):
    page = index.read_text("utf-8")
    parts = ["Does one hold?", "Yes, by 0.9.", "<img", "<summary>The verdicts", "<em>fewer</em>"]
    places = [page.index(part) for part in parts]
    assert places == sorted(places) and "<details open" not in page


def test_an_open_claim_has_its_interval_and_the_study_that_took_it_further(index):
    [line] = re.findall(r"<li>“open”.*", index.read_text("utf-8"))
    assert re.search(r"above 0\.5: .*\[0\.3\d\d, 0\.6\d\d\].*<a href=\"#paper-two\">", line)
    assert "“sure” takes it further (<em>supported</em>)" in line


def test_every_link_leads_somewhere_and_text_stays_text(index):
    page = index.read_text("utf-8")
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    for link in re.findall(r' href="([^"]+)"', page):
        assert link[1:] in ids or (index.parent / link).is_file()
    assert "<img src=x" not in page and page.count("</details>") == page.count("<details")
    assert not re.search(r' src="(?!data:)', page)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_in_a_browser_it_stands_alone_fits_any_width_and_sorts(index, tmp_path):
    shutil.copy(index, tmp_path)
    (reader := tmp_path / "reader.html").write_text(READER)
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    command = ["chromium", "--headless", "--no-first-run", *(f"--disable-{name}" for name in quiet)]
    command += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={tmp_path / 'profile'}"]
    command += ["--allow-file-access-from-files", "--dump-dom", reader.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))
    expected = {
        "shown": ["IMG", "TABLE", "IMG"],
        "sorted": ["dbca", "cbda", "abcd"],
        "title": "What the reproduction found",
    }
    assert seen == [expected | dict.fromkeys(["followed", "drawn", "fits"], True)] * 2
