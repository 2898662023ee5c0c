"""Figures and tables as they are written, and what is refused of them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import Field

from identity_effects.analysis.statements import MEASURES
from identity_effects.config.claim_checks import narrow, refuse_unknown
from identity_effects.config.claims import Candidate
from identity_effects.config.reading import Document, Key, read_text
from identity_effects.config.validation import suggest, validate
from identity_effects.core.settings import SettingsGroup
from identity_effects.errors import InputError
from identity_effects.reporting.plots.look import (
    EVERY_MEASURE,
    LABELS,
    PLAIN,
    Look,
    Names,
    Plot,
    quantity,
)

Option = Annotated[int | float | str, Field(union_mode="left_to_right")]
DECLARED = "reporting.plots.drawing:declared"
_MEASURES = (*MEASURES, "rating")
_CURVES = ("train_loss", "test_loss", "train_accuracy", "test_accuracy", "choice_accuracy")
_COMMENT = re.compile(r'("[^"]*")|#.*')
_OF_RATINGS = ("probe", "label")
_ONLY_FOR = {
    "y": ("heatmap",),
    "x_scale": ("curve",),
    **dict.fromkeys(("bars", "horizontal"), ("intervals",)),
    **dict.fromkeys(("marks", "chance"), ("curve", "intervals")),
}


class Product(SettingsGroup):
    """A paper's table or figure. It is left out if a configuration removes what it needs."""

    function: str
    """As `module:name` within this package. It gets a mapping of paths, and the options."""
    caption: str
    """What it shows."""
    target: Names = ()
    """The names by which a run can ask for it."""
    experiments: Names = ()
    """It needs them all, and gets each one's folder by its name."""
    any_of: Names = ()
    """Experiments of which it takes those that are run."""
    file: str = ""
    """A file to get of each experiment, in place of its folder."""
    reads: Names = ()
    """Other results, such as `tables/x.csv`, which it gets by their paths."""
    claims: str = ""
    """It gets the claims of this table, and the criteria."""
    category: str = ""
    """In Snakemake's report. By default, the paper's title."""
    options: dict[str, Option | list[Option]] = Field(default_factory=dict)
    """Further arguments of the function."""


class Styled(SettingsGroup):
    plot: Look = PLAIN
    """Its title, labels, size, range, style and formats."""


class Drawn(Product, Styled):
    """A paper's figure that has a function of its own."""


class Declared(Drawn, Plot):
    """A figure that one of the general plots draws."""

    function: str = DECLARED
    """As `module:name` within this package. It gets a mapping of paths and the `options`, and
    returns a `Table`, or a Matplotlib figure that no general plot can draw. Such a figure tells
    `style.shows` what each axis shows, so that a `range` finds it."""
    amend: str = ""
    """A function that gets each `Point` of a figure, and adds what YAML cannot say."""


class FigureEntry(Styled, Plot):
    """One figure of a user's study."""

    experiments: Names = ()
    """The experiment that it shows, or a list of them. By default, all of the study's own."""
    caption: str = ""
    """Under it on the study's page."""


class Amendment(NamedTuple):
    """A user's entry under `figures`. Only the plan knows which figures the papers have."""

    look: Look
    is_new: bool
    place: str


Model = TypeVar("Model", bound=Styled)


def read_figure(model: type[Model], written: Any, document: Document, key: Key) -> Model:
    if not re.fullmatch(r"[^\W_][\w-]{0,79}", str(key[-1])):
        raise document.error(key, "a name may hold up to 80 letters, digits, _ and -. Rename it.")
    if not isinstance(written, Mapping):
        raise document.error(key, "should be a group of settings, such as `kind: curve`.")
    if misplaced := sorted(written.keys() & Look.model_fields):
        raise document.error((*key, misplaced[0]), "belongs under `plot:`. Move it there.")
    entry = validate(model, written, document, key)
    if isinstance(entry, Plot) and (fault := next(_contradictions(entry), None)):
        raise document.error((*key, fault[0]), fault[1])
    return entry.model_copy(update={"plot": _with_style(entry.plot, document, (*key, "plot"))})


def _contradictions(plot: Plot) -> Iterator[tuple[str, str]]:
    for name in sorted(plot.model_fields_set & _ONLY_FOR.keys()):
        if plot.kind not in _ONLY_FOR[name]:
            yield name, f"is for `kind: {_ONLY_FOR[name][0]}`. Remove it, or change the kind."
    if plot.kind == "heatmap" and not plot.y:
        yield "y", "is missing. Name the setting that runs down the side of the heat map."
    if plot.kind == "curve" and len(plot.x) > 1:
        yield "x", "a curve runs along one setting. Move the others to `series` or `panels`."
    if "epoch" in plot.x:
        if plot.kind != "curve":
            yield "x", "`epoch` needs `kind: curve`. For a CNN's epoch, write `encoding.epoch`."
        if not set(plot.measure) <= set(_CURVES):
            yield "measure", f"has no value for each epoch. Choose from: {', '.join(_CURVES)}."
        if plot.pool or plot.unit:
            yield (
                "pool" if plot.pool else "unit",
                "needs single trials, which epochs lack. Remove it.",
            )
    if "experiment" in plot.pool:
        yield "pool", "experiments do not share their trials. Use `series` or `panels`."
    named = [(key, name) for key, names in plot.settings.items() for name in names]
    for index, (key, name) in enumerate(named):
        if name in (earlier for _, earlier in named[:index]):
            yield key, f"`{name}` is named twice. Keep it in one place."
        if name in _OF_RATINGS and plot.measure != ("rating",):
            yield key, f"only ratings have a `{name}`. Set `measure: rating`."


def users_figures(
    experiments: Sequence[str], cells: Sequence[Candidate], document: Document
) -> tuple[dict[str, Drawn], dict[str, Amendment]]:
    """The new figures, and every entry's look. One with `plot` alone is about a paper's figure."""
    figures: dict[str, Drawn] = {}
    amendments = {}
    for name, written in (document.tree.get("figures") or {}).items():
        if written in (None, "null"):
            continue
        key = ("figures", name)
        is_new = not isinstance(written, Mapping) or set(written) != {"plot"}
        entry = read_figure(FigureEntry if is_new else Styled, written, document, key)
        look = checked(entry.plot, cells, document, (*key, "plot"))
        amendments[name] = Amendment(look, is_new, str(document.error(key, "")))
        if isinstance(entry, FigureEntry):
            shown = entry.experiments or tuple(experiments)
            refuse_strangers(entry, shown, cells, document, key)
            usual = {"experiments": shown, "target": "figures", "plot": {"title": name}}
            figures[name] = Declared.model_validate(entry.model_dump() | usual)
    return figures, amendments


def refuse_strangers(
    plot: Plot, shown: Sequence[str], cells: Sequence[Candidate], document: Document, key: Key
) -> None:
    if plot.kind == "heatmap" and plot.series:
        raise document.error((*key, "series"), "a heat map's colour is its measure. Use `panels`.")
    for name in plot.measure:
        if name not in _MEASURES:
            hint = suggest(name, _MEASURES)
            raise document.error((*key, "measure"), f"there is no measure {name!r}. {hint}")
    known = {cell.place[0] for cell in cells}
    for name in sorted(set(shown) - known):
        hint = suggest(name, known)
        raise document.error((*key, "experiments"), f"there is no experiment {name!r}. {hint}")

    def selected(among: Sequence[Candidate], selector: Mapping[str, Any], at: Key) -> Any:
        further = {"measure": plot.measure}
        if plot.measure == ("rating",):
            further |= {"label": tuple(LABELS.values()), "probe": ()}
        for name in further.keys() & selector.keys():
            for value in selector[name] if isinstance(selector[name], list) else [selector[name]]:
                if further[name] and value not in further[name]:
                    problem = f"the figure has no {name} {value!r}. {suggest(value, further[name])}"
                    raise document.error((*at, name), problem)
        return narrow(among, {k: v for k, v in selector.items() if k not in further}, document, at)

    cells = selected([c for c in cells if c.place[0] in shown], plot.cells, (*key, "cells"))
    for index, mark in enumerate(plot.marks):
        selected(cells, mark.cells, (*key, "marks", index, "cells"))
    for option, names in plot.settings.items():
        for name in set(names) - {"measure", *_OF_RATINGS, *["epoch"] * (option == "x")}:
            refuse_unknown(name, cells, document, (*key, option))


def checked(look: Look, cells: Sequence[Candidate], document: Document, key: Key) -> Look:
    known = {EVERY_MEASURE, "epoch", "examples", *_MEASURES, *map(quantity, _MEASURES)}
    known |= {name for cell in cells for name in cell.settings} if look.ranges else set()
    for name in sorted(look.ranges.keys() - known):
        raise document.error((*key, "range", name), f"no axis shows this. {suggest(name, known)}")
    return _with_style(look, document, key)


def _with_style(look: Look, document: Document, key: Key) -> Look:
    """With a style's settings in place of its file, so that they are part of a figure's key."""
    if not look.style:
        return look
    import matplotlib.style  # which is slow, and seldom needed here

    key, names = (*key, "style"), [*matplotlib.style.available, "default"]
    if look.style in names:
        return look
    lines: list[tuple[str, ...]]
    if isinstance(look.style, dict):
        lines = [
            (str(document.error((*key, name), "")), name, look.style[name]) for name in look.style
        ]
    elif (path := document.resolve(key, look.style)).is_file():
        texts = (_COMMENT.sub(r"\1", line) for line in read_text(path).splitlines())
        lines = [
            (f"{path}, line {number}: ", *(part.strip() for part in text.partition(":")[::2]))
            for number, text in enumerate(texts, 1)
            if text.strip()
        ]
    else:
        hint = suggest(look.style, names)
        raise document.error(key, f"is no style of Matplotlib, and there is no file {path}. {hint}")
    settings = {}
    for place, name, value in lines:
        if name not in matplotlib.rcParams:
            close = suggest(name, matplotlib.rcParams)
            hint = close if close.startswith("Did") else "Write lines such as `font.size: 9`."
            raise InputError(f"{place}Matplotlib has no setting {name!r}. {hint}")
        settings[name] = value.strip('"')
        try:
            matplotlib.RcParams({name: settings[name]})
        except ValueError as error:
            raise InputError(f"{place}{error}. Correct the value.") from None
    return look.model_copy(update={"style": settings})
