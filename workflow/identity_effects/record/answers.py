"""What today's paper files say of the published tables, for the front page and the README."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from identity_effects.reporting.markup import markdown
from identity_effects.reporting.record.answer import answer
from identity_effects.reporting.record.summary import Summary, read_claims

_FINDINGS = re.compile(r"(?s)(?<=<!-- findings -->\n).*?(?=<!-- end of findings -->)")


def answered(folder: Path, summary: Summary, paper: Mapping[str, Any]) -> Summary:
    """Of a paper whose page waits for its trials. `paper` is as today's plan describes it."""
    return replace(
        summary,
        question=paper["question"],
        answer=answer(folder, paper["answer"], _claims(folder, summary)),
        caption=paper["captions"].get(summary.figure, summary.caption),
    )


def with_findings(readme: str, folder: Path, link: str, headlines: Mapping[str, Any]) -> str:
    """With each paper's headline between the README's marks. `link` leads to `folder`."""
    lines = []
    for name, headline in headlines.items():
        summary = Summary.read(folder, name)
        said = answer(folder, [headline], _claims(folder, summary))
        lines.append(f"- {markdown(said)} ([{markdown(summary.title)}]({link}/{name}.md))\n")
    return _FINDINGS.sub(lambda _: "".join(lines), readme)


def _claims(folder: Path, summary: Summary) -> pd.DataFrame:
    """With means as measured. The earlier rules took a claim's threshold off them."""
    tables = (re.fullmatch(r"tables/(.+)_claims\.csv", file) for file in summary.files)
    claims = read_claims(folder, {"claims": [found[1] for found in tables if found]})
    if summary.earlier_rules and not claims.empty:
        taken = claims["measure"].str.extract(r" minus ([\d.]+)$")[0].astype(float).fillna(0)
        for column in ("smallest_mean", "largest_mean"):
            claims[column] += taken.to_numpy()
    return claims
