import re

import pytest

from project import ROOT

PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_python_example_runs():
    manual = (ROOT / "docs/models.md").read_text("utf-8").partition("## Python")[2]
    names = {}
    exec(re.findall(r"```python\n(.*?)```", manual, re.S)[0], names)
    assert len(names["gaps"]) == 2 and names["gaps"]["feedforward"] > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    links = re.findall(r"(?<!\\)\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
