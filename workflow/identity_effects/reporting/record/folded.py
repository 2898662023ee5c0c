"""A paper's page of the record for `index.html`: its opening, and the rest folded."""

import re
from pathlib import Path, PurePosixPath

from markdown_it.token import Token
from markupsafe import Markup

from identity_effects.reporting.html import embedded, rendered
from identity_effects.reporting.record.front_page import bold_note
from identity_effects.reporting.record.summary import Summary

_TABLE = Markup('<details id="table-{0}"><summary>{0}</summary>{1}</details>')


class Folded:
    def __init__(self, record: Path, name: str, note: str) -> None:
        self._record, self._summary = record, Summary.read(record, name)
        self.name, self.title = name, self._summary.title
        _, text = (record / f"{name}.md").read_text("utf-8").split("\n", 1)
        opening, *sections = re.split(r"(?m)^## ", text.replace(bold_note(note), "", 1))
        self.opening = rendered(opening, self._relink)
        self.parts = [
            (heading, rendered(body, self._relink) + self._tables(heading))
            for heading, _, body in (section.partition("\n") for section in sections)
        ]

    def _tables(self, heading: str) -> Markup:
        if heading != "Tables and data":
            return Markup()
        paths = (self._record / file for file in self._summary.files if _is_table(file))
        return Markup().join(_TABLE.format(p.stem, rendered(p.read_text("utf-8"))) for p in paths)

    def _relink(self, token: Token) -> None:
        """To the part of the page that stands for the file, or else to the file."""
        if token.type == "image":
            file = str(token.attrs["src"])
            if file in self._summary.files:
                token.attrs |= {"src": embedded(self._record / file), "id": _anchor(file)}
        elif ":" not in (target := str(token.attrs["href"])):
            file = target.partition("#")[0]
            inside = file.endswith((".md", ".png"))
            token.attrSet("href", f"#{_anchor(file)}" if inside else f"{self._record.name}/{file}")


def _is_table(file: str) -> bool:
    return file.startswith("tables/") and file.endswith(".md")


def _anchor(file: str) -> str:
    if file == "README.md":
        return "terms"
    kind = "table" if _is_table(file) else "figure" if file.endswith(".png") else "paper"
    return f"{kind}-{PurePosixPath(file).stem}"
