"""A paper's file: a study with a citation, and the figures and tables to make of it."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from identity_effects.config.claim_entry import ClaimEntry, Names
from identity_effects.config.figures import Declared, Drawn, Product, read_figure
from identity_effects.config.reading import Document, Key
from identity_effects.config.validation import suggest, validate
from identity_effects.core.settings import SettingsGroup
from identity_effects.locations import PROJECT
from identity_effects.reporting.plots.look import PLAIN, Look
from identity_effects.reporting.record.sentence import Sentence

FOLDER = PROJECT / "config" / "papers"


class Record(SettingsGroup):
    """What the paper adds to the record."""

    question: str = ""
    """What the paper asks, in a sentence."""
    answer: tuple[dict[str, Any], ...] = ()
    """In plain words. A `Sentence` is shown only where the run has the verdicts it rests on."""
    headline: dict[str, Any] | None = None
    """One such sentence that stands alone, for the README."""
    figure: str = ""
    """The figure for the front page. By default, its first."""
    table: str = ""
    """A table to stand under that figure on the paper's page."""
    further: dict[str, Names] = Field(default_factory=dict)
    """By the name of another study of ours, or of a claim of this one, the claims that it takes
    further."""
    ratings: Names = ()
    """Experiments whose every rating is kept."""
    accuracies: Names = ()
    """Experiments whose every accuracy is kept."""
    sections: Names = ()
    """Functions that get the record's folder and those experiments, and return Markdown."""
    protocol: str = ""
    """Where our protocol departs from the printed one. A longer text goes in `<name>.md`."""


class PaperEntry(SettingsGroup):
    title: str = ""
    """The heading of its page."""
    citation: str
    """Its authors, its title and where it appeared."""
    assumed: str = ""
    """The settings that the paper leaves out. With any, a failed claim reads "not reproduced"."""
    published: str = ""
    """A CSV file of its values, as a path within this package."""
    experiments: dict[str, Any]
    """As in a study."""
    quick: dict[str, Any] = Field(default_factory=dict)
    """Amendments to the experiments for a quick run."""
    labels: dict[str, dict[str, str]] = Field(default_factory=dict)
    """What `each` calls the values of a setting, as in `fusion: {none: plain}`."""
    claims: list[Any] = Field(default_factory=list)
    """As in a study, with `place`, `ours` and `table`."""
    plot: Look = PLAIN
    """What its figures have in common, such as labels."""
    figures: dict[str, Any] = Field(default_factory=dict)
    """By file name: declared as in a study, or drawn by a `function`."""
    tables: dict[str, Any] = Field(default_factory=dict)
    """By file name, each made by a `function`."""
    jobs: str = ""
    """A module whose `add_jobs` and `encoding_uses` plan what the keys above cannot say."""
    record: Record = Record()
    """Its part of the record."""


@dataclass(frozen=True)
class Paper:
    name: str
    entry: PaperEntry
    claims: list[ClaimEntry]
    figures: dict[str, Drawn]
    tables: dict[str, Product]
    document: Document

    @property
    def title(self) -> str:
        return self.entry.title or self.name

    @property
    def protocol(self) -> str:
        """Its design, departures and assumptions, in Markdown."""
        file = FOLDER / f"{self.name}.md"
        text = file.read_text("utf-8-sig") if file.is_file() else ""
        return f"{self.entry.record.protocol}\n\n{text}".strip()

    @property
    def targets(self) -> set[str]:
        products = (*self.figures.values(), *self.tables.values())
        return {target for product in products for target in product.target}

    def add_experiments(self, document: Document, quick: bool) -> None:
        for section in ("experiments", "quick") if quick else ("experiments",):
            document.add_values({"experiments": getattr(self.entry, section)})
            document.origins |= {
                ("experiments", *key[1:]): origin
                for key, origin in self.document.origins.items()
                if key[0] == section
            }


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml"))


def read_paper(name: str, asked_in: Document, key: Key) -> Paper:
    known = names()
    if name not in known:
        raise asked_in.error(key, f"there is no paper {name!r}. {suggest(name, known)}")
    document = Document()
    document.add_file(FOLDER / f"{name}.yaml")
    entry = validate(PaperEntry, document.tree, document, ())
    figures: dict[str, Drawn] = {
        stem: read_figure(
            Drawn if "function" in (figure or ()) else Declared, figure, document, ("figures", stem)
        )
        for stem, figure in entry.figures.items()
    }
    tables = {
        stem: validate(Product, table, document, ("tables", stem))
        for stem, table in entry.tables.items()
    }
    headline, drawn = entry.record.figure, [*figures, f"{name}_agreement"]
    if headline and headline not in drawn and not entry.jobs:  # whose figures only the plan knows
        problem = f"the paper has no figure {headline!r}. {suggest(headline, drawn)}"
        raise document.error(("record", "figure"), problem)
    paper = Paper(name, entry, read_claims(entry.claims, document), figures, tables, document)
    _refuse_unknown_names(paper, known)
    return paper


def _refuse_unknown_names(paper: Paper, papers: list[str]) -> None:
    """Claims are known by how their names begin, since `each` adds values that may not be run."""
    record, claims = paper.entry.record, [claim.name for claim in paper.claims]
    tables = [*paper.tables, f"{paper.name}_agreement"]

    def check(name: str, known: list[str], what: str, *key: str | int) -> None:
        if not any(f"{name}_".startswith(f"{start}_") for start in known):
            problem = f"there is no {what} {name!r}. {suggest(name, known)}"
            raise paper.document.error(("record", *key), problem)

    if record.table:
        check(record.table, tables, "table", "table")
    sentences: dict[Key, Any] = {("answer", i): said for i, said in enumerate(record.answer)}
    sentences |= {("headline",): record.headline} if record.headline else {}
    for key, written in sentences.items():
        for name in sorted(validate(Sentence, written, paper.document, ("record", *key)).sources):
            check(name, claims + tables, "claim or table", *key, "when")
    for study, further in record.further.items():
        check(study, papers + claims, "paper or claim", "further", study)
        for name in further:
            check(name, claims, "claim", "further", study)


def read_claims(written: list[Any], document: Document) -> list[ClaimEntry]:
    for index, claim in enumerate(written):
        if not isinstance(claim, dict):
            raise document.error(("claims", index), "should be a group of `key: value` settings.")
    return [validate(ClaimEntry, claim, document, ("claims", i)) for i, claim in enumerate(written)]
