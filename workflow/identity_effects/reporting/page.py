"""A run's papers, findings, figures, tables and methods as one HTML page."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from identity_effects.reporting.html import embedded, rendered
from identity_effects.reporting.plots.look import EXPERIMENTS_PLOTS
from identity_effects.reporting.record.folded import Folded
from identity_effects.reporting.record.front_page import SUBJECT, TERMS, TITLE

_TABLES = {"summary": "Summary", "tests": "Tests", "theory": "What the theory predicts"}


def page(
    experiments: Mapping[Path, str],
    claims: Sequence[Path],
    figures: Mapping[Path, str],
    note: str,
    papers: Sequence[Folded] = (),
) -> str:
    """Of folders with their ratings' captions, Markdown tables of verdicts, and captioned PNGs."""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = _text(Path(__file__).with_suffix(".html"))
    [script] = re.findall(r"(?s)<script>(.*)</script>", template)
    return environment.from_string(template).render(
        title=TITLE if papers else "What the study found",
        note=note,
        subject=SUBJECT,
        terms=rendered(TERMS),
        papers=papers,
        claims=[rendered(_text(path)) for path in claims],
        figures=[(path.stem, text, embedded(path)) for path, text in figures.items()],
        experiments={folder.name: _parts(folder, text) for folder, text in experiments.items()},
        # The page's policy lets no other script run.
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _parts(folder: Path, about_ratings: str) -> dict[str, Any]:
    captions = EXPERIMENTS_PLOTS | {"ratings": about_ratings}
    return {
        "findings": rendered(_text(folder / "findings.md")),
        "figures": {text: embedded(folder / f"{stem}.png") for stem, text in captions.items()},
        "tables": {text: rendered(_text(folder / f"{stem}.md")) for stem, text in _TABLES.items()},
        "methods": rendered(_text(folder / "methods.md")),
    }


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
