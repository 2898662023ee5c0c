"""A study's findings, figures, tables and methods as one HTML page that needs no other file."""

import base64
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

_FIGURES = {
    "accuracy": "Accuracy and AUC after training.",
    "ratings": "Each probe's rating after training, with the single trials as dots.",
    "accuracy_by_epoch": "Accuracy during training.",
    "losses": "Loss during training.",
}
_TABLES = {"summary": "Summary", "tests": "Tests", "theory": "What the theory predicts"}
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link"])


def page(experiments: Mapping[str, Path], claims: list[Path], note: str) -> str:
    """`experiments` gives each one's folder, and `claims` the Markdown tables of verdicts."""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = environment.from_string(_text(Path(__file__).with_suffix(".html")))
    return template.render(
        note=note,
        claims=[_rendered(path) for path in claims],
        experiments={
            name: {
                "findings": _text(folder / "findings.txt"),
                "figures": {
                    text: _embedded(folder / f"{own}.png") for own, text in _FIGURES.items()
                },
                "tables": {text: _rendered(folder / f"{own}.md") for own, text in _TABLES.items()},
                "methods": _rendered(folder / "methods.md"),
            }
            for name, folder in experiments.items()
        },
    )


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _rendered(path: Path) -> Markup:
    return Markup(_MARKDOWN.render(_text(path).replace(" ± ", "\u00a0±\u00a0")))


def _embedded(path: Path) -> str:
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"
