"""Merging the pages of toy papers into a published folder, and what is refused."""

import shutil
import subprocess

import pandas as pd
import pytest

from identity_effects.cli import publish
from identity_effects.config import loading, papers
from identity_effects.engine.checkout import checkout, is_clean
from identity_effects.errors import InputError
from identity_effects.planning.plan import make_plan
from identity_effects.record import publishing
from identity_effects.record.headlines import with_headlines
from recorded import toy_paper, write_record

OLD = {"README.md": b"old", "stages.csv": b"old", "notes.json": b"{}", "figures/mine.png": b"mine"}
FRONT = {"README.md", "stages.csv"}


class Project:
    def __init__(self, root):
        self.root, self.published = root, root / "docs/reproduction"
        self.papers = root / "config/papers"
        self.papers.mkdir(parents=True)
        (root / "config/config.yaml").write_text("default_papers: [one]")
        for depth, name in enumerate(("one", "two", "three"), 1):
            experiment = {"task": "alphabet", "trials": 4, "learner": {"depth": [depth]}}
            (self.papers / f"{name}.yaml").write_text(toy_paper(name, {f"{name}s": experiment}))
        (self.published / "figures").mkdir(parents=True)
        for name, content in OLD.items():
            (self.published / name).write_bytes(content)

    def edit(self, paper, old, new):
        file = self.papers / f"{paper}.yaml"
        file.write_text(file.read_text().replace(old, new))

    def publish(self, names):
        shutil.rmtree(self.root / "results", ignore_errors=True)
        self.plan = plan = make_plan(loading.load_config(values={"papers": names}))
        made = write_record(self.root / "results", plan, lambda cell: {})
        with publish._replacing(self.published) as new:
            publishing.merge(made, self.published, new)
            publishing.refuse_too_large(new, "pages")
        return self.files()

    def files(self):
        paths = self.published.rglob("*.*")
        return {path.relative_to(self.published).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path)
    monkeypatch.setattr(papers, "FOLDER", project.papers)
    monkeypatch.setattr(loading, "_DEFAULTS", tmp_path / "config/config.yaml")
    return project


def of(paper, files):
    return {name: content for name, content in files.items() if paper in name}


def test_papers_are_published_as_they_finish(project):
    first = project.publish(["two", "three"])
    assert set(first) == {*OLD, *of("two", first), *of("three", first)}
    assert {"two.md", "two_costs.csv", "two_accuracy.csv", "figures/two_first.png"} <= set(first)

    second = project.publish(["one", "two", "three"])
    assert of("two", second) == of("two", first)
    assert of("one", second) and second["figures/mine.png"] == b"mine"
    front = second["README.md"].decode()
    assert front.index("(one.md)") < front.index("(two.md)")
    assert set(pd.read_csv(project.published / "stages.csv")["paper"]) == {"one", "two", "three"}

    project.edit("two", "two_second", "two_other")
    third = project.publish(["one", "two", "three"])
    assert set(third) ^ set(second) == {"figures/two_second.png", "figures/two_other.png"}
    changed = {name for name in second if third.get(name) != second[name]}
    assert changed <= {*FRONT, *of("two", second)}


def test_the_readme_gets_the_headline_of_each_paper_that_has_one(project):
    project.publish(["one", "two"])
    one, two = project.plan.jobs["write_record", "record"].settings["papers"]
    table = project.published / "tables/two_claims.csv"
    pd.read_csv(table).assign(verdict="supported", largest_mean=0.75).to_csv(table, index=False)
    headline = {"says": "Yes, by {twos.largest_mean}.", "when": {"twos": "supported"}}
    readme = "Before\n<!-- findings -->\n{}<!-- end of findings -->\nAfter\n"
    stated = [one, two | {"headline": headline}]
    written = with_headlines(readme.format("old\n"), project.published, "pages", stated)
    assert written == readme.format("- Yes, by 0.75. ([The two paper](pages/two.md))\n")


def test_a_paper_that_is_gone_leaves_the_record_and_the_users_files_stay(project):
    project.publish(["three"])
    files = project.publish(["one", "two"])
    assert set(files) == {*OLD, *of("one", files), *of("two", files)}
    assert [path.name for path in project.published.parent.iterdir()] == ["reproduction"]


@pytest.mark.parametrize(
    "values", [{"quick": True}, {"scale": {"trials": 2}}, {"scale": {"label": "Small"}}]
)
def test_only_the_full_run_is_published(project, values):
    with pytest.raises(InputError, match="only the full run"):
        publish.publishable(loading.load_config(values=values))


def test_a_tree_is_clean_until_its_code_or_settings_change(project):
    assert not is_clean(str(checkout(project.root)))
    who = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=0"]
    for arguments in ("init -q", "add .", "commit -qm All"):
        subprocess.run(["git", *who, *arguments.split()], cwd=project.root, check=True)
    (project.published / "README.md").write_text("published, and not yet committed")
    assert is_clean(str(checkout(project.root)))
    (project.papers / "new.yaml").touch()
    project.edit("two", "Nobody", "No one")
    assert checkout(project.root).changed == ("config/papers/two.yaml", "config/papers/new.yaml")
    assert not is_clean(str(checkout(project.root)))


def test_a_refusal_for_size_changes_nothing(project, monkeypatch):
    before = project.publish(["two"])
    monkeypatch.setitem(publishing._LIMIT_BYTES, "pages", sum(map(len, before.values())) + 100)
    with pytest.raises(InputError, match="The largest files are"):
        project.publish(["two", "three"])
    assert project.files() == before


def test_no_paper_overwrites_a_users_file(project):
    (project.published / "two.md").write_text("mine")
    with pytest.raises(InputError, match=r"files of yours in .*: two\.md\."):
        project.publish(["two"])
    assert project.files() == OLD | {"two.md": b"mine"}


def test_no_paper_overwrites_anothers_file(project):
    project.edit("three", "three_first", "two_first")
    before = project.publish(["two"])
    with pytest.raises(InputError, match=r"two makes figures/two_first.*three\.yaml"):
        project.publish(["two", "three"])
    assert project.files() == before


def test_a_users_claims_do_not_take_the_place_of_a_papers(project):
    (project.papers / "one.yaml").rename(project.papers / "study.yaml")
    claim = {"name": "mine", "experiment": "ones", "above": 0}
    with pytest.raises(InputError, match=r"study makes tables/study_claim.* your study"):
        make_plan(loading.load_config(values={"papers": ["study"], "claims": [claim]}))


@pytest.mark.parametrize(
    ("name", "text", "differs"),
    [
        ("a.csv", "x\n0.30000000000000004\n", False),
        ("a.csv", "x\n0.3001\n", True),
        ("a.md", "x\n0.30\n", True),
        ("a.png", "other pixels", False),
        ("b.png", "a new figure", True),
    ],
)
def test_a_check_allows_for_the_machine_and_nothing_else(tmp_path, name, text, differs):
    for folder in (tmp_path / "new", tmp_path / "old"):
        folder.mkdir()
        for file in ("a.csv", "a.md", "a.png"):
            (folder / file).write_text("x\n0.3\n")
    (tmp_path / "new" / name).write_text(text)
    assert publishing.differences(tmp_path / "new", tmp_path / "old") == [name] * differs
