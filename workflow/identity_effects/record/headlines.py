"""The papers' headlines, as the project's README gives them."""

import re
from collections.abc import Iterable
from pathlib import Path

from identity_effects.reporting.markup import markdown
from identity_effects.reporting.record.answer import answer
from identity_effects.reporting.record.paper_page import Paper
from identity_effects.reporting.record.summary import read_claims

_FINDINGS = re.compile(r"(?s)(?<=<!-- findings -->\n).*?(?=<!-- end of findings -->)")


def with_headlines(readme: str, folder: Path, link: str, papers: Iterable[Paper]) -> str:
    """They go between the README's marks. `link` leads to `folder`, which has the papers' pages."""
    lines = [
        f"- {markdown(answer(folder, [paper['headline']], read_claims(folder, paper)))} "
        f"([{markdown(paper['title'])}]({link}/{paper['name']}.md))\n"
        for paper in papers
        if paper["headline"]
    ]
    return _FINDINGS.sub(lambda _: "".join(lines), readme)
