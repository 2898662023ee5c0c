"""Every link of the manual leads somewhere, and every YAML and Python example runs.

A block whose first line is `# name.ext` is a file that any example can read, as are those of
config/examples. A block that is not listed in RUN_ELSEWHERE is run here.
"""

import re
import shutil
import string
from itertools import product
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
import yaml
from markdown_it import MarkdownIt

from identity_effects import api
from identity_effects.config import papers
from identity_effects.config.entry import Entry
from identity_effects.config.loading import load_config
from identity_effects.config.samples import sample_dataset
from identity_effects.core.extras import EXTRAS
from identity_effects.planning.plan import make_plan
from project import ROOT, run

MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", ROOT / "config/README.md"]
LINKING = [*PAGES, *sorted([*ROOT.glob("docs/*/*.md"), *ROOT.glob("config/papers/*.md")])]
MARKDOWN = MarkdownIt().enable("table")
SMALL = {"scale": {"trials": 1, "epochs": 1}, "quick": True}
WORDS = ["cat", "dog", "oak", "elm", "red", "blue"]
# By a text that only that example has, the test that takes it from the page.
RUN_ELSEWHERE = {
    "# inside.py": "studies/test_tutorial.py",
    "swap_discrepancy(": "theory/test_coupling.py",
    "def run(job": "workflow/test_rules.py",
    'job("count_ratings"': "workflow/test_rules.py",
    "bridge.stage(": "workflow/test_rules.py",
    "module identity:": "studies/test_manual.py",
}


class Block(NamedTuple):
    page: str
    line: int
    language: str
    text: str

    @property
    def file(self):
        named = re.match(r"# (\w+\.\w+)\n", self.text)
        return named and named[1]


def tokens(page):
    return MARKDOWN.parse(page.read_text("utf-8"))


BLOCKS = [
    Block(str(page.relative_to(ROOT)), token.map[0] + 1, token.info, token.content)
    for page in PAGES
    for token in tokens(page)
    if token.type == "fence"
]


def examples(language):
    return [
        pytest.param(block, id=f"{block.page}:{block.line}")
        for block in BLOCKS
        if block.language == language and not any(text in block.text for text in RUN_ELSEWHERE)
    ]


def anchors(page):
    """As GitHub makes them of the headings."""
    parsed = tokens(page)
    headings = (parsed[n + 1] for n, token in enumerate(parsed) if token.type == "heading_open")
    titles = ("".join(part.content for part in heading.children) for heading in headings)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    parts = (part for token in tokens(page) for part in token.children or ())
    for link in filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts)):
        address = urlsplit(link)
        target = page.parent / unquote(address.path) if address.path else page
        if address.scheme:
            continue
        if not target.exists() or (address.fragment and address.fragment not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", LINKING, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# A `b`, c\n[1](#a-b-c) [2](a.md#a-b-c) [3](a.md#d) [4](#e) ![5](f.png)")
    assert list(broken_links(page)) == ["a.md#d", "#e", "f.png"]


def test_the_manual_stays_short():
    assert sum(len(page.read_text("utf-8").split()) for page in MANUAL) <= 20_000


def test_no_example_escapes_being_run():
    assert {block.language for block in BLOCKS} <= {"yaml", "python", "sh", "text"}
    for text, test in RUN_ELSEWHERE.items():
        [block] = [block for block in BLOCKS if text in block.text]
        assert block.page.rpartition("/")[2] in (ROOT / "tests" / test).read_text("utf-8")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With the files that the examples name."""
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(ROOT / "config/examples", folder, dirs_exist_ok=True)
    for block in BLOCKS:
        if block.file:
            (folder / block.file).write_text(block.text, "utf-8")
    rng = np.random.default_rng(0)
    for name, symbols, mark in (
        ("glove.txt", WORDS, " "),
        ("letters.csv", string.ascii_uppercase, ","),
    ):
        rows = (mark.join([symbol, *map(str, rng.normal(size=8))]) for symbol in symbols)
        (folder / name).write_text("\n".join(rows))
    images, labels = rng.integers(256, size=(2, 400, 6, 6), dtype=np.uint8), np.arange(400) % 10
    arrays = {"x_train": images[0], "x_test": images[1], "y_train": labels, "y_test": labels}
    np.savez(folder / "my_images.npz", **arrays)
    (folder / "journal.mplstyle").write_text("font.size: 7")
    return folder


def save_tiny_model(folder):
    """A folder wins over the Hub's model of that name, so nothing is downloaded."""
    _, transformers = map(pytest.importorskip, EXTRAS["pretrained"])
    if "dinov2" in folder.name:
        config = transformers.Dinov2Config(
            hidden_size=8, num_hidden_layers=1, num_attention_heads=1
        )
    else:
        letters = string.ascii_letters
        merges = [*product(letters[:26], "aeiou")]
        words = ["<|endoftext|>", "^", "Ċ", "Ġ", *letters, *map("".join, merges)]
        vocabulary = {word: number for number, word in enumerate(words)}
        transformers.GPT2Tokenizer(vocab=vocabulary, merges=merges).save_pretrained(folder)
        sizes = {"vocab_size": len(words), "n_embd": 8, "n_layer": 1, "n_head": 1}
        config = transformers.GPT2Config(**sizes, bos_token_id=0, eos_token_id=0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)


def as_study(written):
    """Settings of an experiment go into the simplest one, as do claims that have none."""
    if written.keys() <= Entry.model_fields.keys():
        return {"papers": False, "experiments": {"example": {"task": "alphabet"} | written}}
    if "papers" in written:
        return written
    return as_study({}) | written


@pytest.mark.integration
@pytest.mark.parametrize("block", examples("yaml"))
def test_a_yaml_example_is_planned_and_each_kind_of_learner_trains(block, folder, monkeypatch):
    written = yaml.safe_load(block.text)
    for model in re.findall(r"model: ([\w-]+/[\w.-]+)", block.text):
        save_tiny_model(folder / model)
    if "citation" in written:
        monkeypatch.setattr(papers, "FOLDER", folder)
        (folder / "paper.yaml").write_text(block.text, "utf-8")
        study = {"papers": ["paper"]}
    else:
        study = as_study(written)
    (folder / "example.yaml").write_text(yaml.safe_dump(study, sort_keys=False), "utf-8")
    config = load_config([folder / "example.yaml"], SMALL)
    assert make_plan(config).jobs

    names = study.get("experiments", config.experiments)
    cells = [cell for name in names for cell in config.experiments[name].trained_cells]
    datasets = [sample_dataset(cell, config.settings) for cell in cells]
    by_kind = {cell.learner.kind: (cell, data) for cell, data in zip(cells, datasets, strict=True)}
    assert by_kind
    for cell, dataset in by_kind.values():
        for package in cell.learner.packages:
            pytest.importorskip(package)
        assert np.isfinite(cell.learner.fit(dataset, 0, 0).trial(dataset).outputs).all()


@pytest.mark.integration
@pytest.mark.parametrize("block", examples("python"))
def test_a_python_example_runs_and_its_model_trains(block, folder, monkeypatch):
    monkeypatch.chdir(folder)
    exec(block.text, names := {})
    options = dict.fromkeys(re.findall(r'options\["(\w+)"\]', block.text), 2)
    for model in re.findall(r"^def (\w+)\(shape, learner", block.text, re.MULTILINE):
        epochs = {"epochs": 1} if "keras" in names else {}
        task = api.make_task("alphabet", "one-hot", trials=1)
        trained = api.train(task, names[model], options=options, **epochs)
        assert trained.ratings["rating"].between(0, 1).all()


@pytest.mark.integration
def test_the_snakemake_module_runs(tmp_path):
    [block] = [b for b in BLOCKS if b.page == "docs/clusters.md" and b.language == "python"]
    small = block.text.replace("config: {", f'config: {{"scale": {SMALL["scale"]}, ')
    (tmp_path / "Snakefile").write_text(small, "utf-8")
    run("snakemake", "--cores", 1, "--rerun-incomplete", cwd=tmp_path)
    rows = (tmp_path / "identity/mine/ratings.csv").read_text("utf-8").count("\n")
    assert int((tmp_path / "count.txt").read_text()) == rows > 1
