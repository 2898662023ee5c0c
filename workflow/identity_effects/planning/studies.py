"""The figures and tables that a paper's file declares, and the verdicts on any study's claims."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from typing import Any

from identity_effects.analysis.statements import RATING, Located
from identity_effects.config.claims import among, candidates
from identity_effects.config.figures import Declared, Drawn, Product
from identity_effects.config.loading import Config
from identity_effects.config.papers import Paper
from identity_effects.config.studies import Study
from identity_effects.config.validation import suggest
from identity_effects.core.encoding import Use
from identity_effects.core.jobs import Job, with_needs
from identity_effects.errors import InputError
from identity_effects.planning.products import Catalogue
from identity_effects.planning.summaries import about_probes, encoding_modules
from identity_effects.reporting.plots.look import PLAIN, Plot

_CLAIM_TABLES = (
    ("claims", "verdicts", "Each claim, with its computed verdict."),
    ("claim_tests", "evidence", "The tests behind each verdict."),
)
_USERS = {"write_table": "Claims", "draw_figure": "Figures"}
_AGREEMENT = (
    ("write_table", "reporting.agreement:table", "Each published value beside ours."),
    ("draw_figure", "reporting.plots.agreement:draw", "Our means against the published values."),
)


def encoding_uses(config: Config) -> list[Use]:
    """Those whose jobs papers need beyond their experiments'."""
    return [
        use for paper in config.papers for use in _hook(paper, "encoding_uses", config.settings)
    ]


def add_products(catalogue: Catalogue, study: Study) -> None:
    paper = study.paper
    jobs: list[Job] = _hook(paper, "add_jobs", catalogue, paper.title) if paper else []
    if paper and study.published:  # first, so that a paper's own figures can read the table
        jobs += _agreement(catalogue, paper, study.published)
    if not paper:  # whose study comes last
        _refuse_misnamed_figures(catalogue)
    for rule, name, product in _declared(study, catalogue.config):
        jobs += filter(None, [_add(catalogue, study, rule, name, product)])
    _refuse_shared_files(catalogue, paper, jobs)
    if paper:
        catalogue.products[paper.name] = list(jobs)
    if paper and paper.name not in catalogue.collected:
        read = {job.name for job in with_needs(jobs) if job.rule == "collect_results"}
        unread = [name for name in paper.entry.experiments if name not in read]
        jobs += [job for name in unread for job in catalogue.targets.get(name, [])]
        catalogue.targets[paper.name] = jobs


def _refuse_shared_files(catalogue: Catalogue, paper: Paper | None, jobs: Sequence[Job]) -> None:
    """One study would show the other's figure or table."""
    files = {file.lower(): file for job in jobs for file in job.outputs}
    for other, products in catalogue.products.items():
        if shared := files.keys() & {file.lower() for job in products for file in job.outputs}:
            raise InputError(
                f"the paper {other} makes {files[min(shared)]} too. Rename that figure or table in "
                + (f"config/papers/{paper.name}.yaml." if paper else "your study.")
            )


def _refuse_misnamed_figures(catalogue: Catalogue) -> None:
    jobs = (job for jobs in catalogue.products.values() for job in jobs)
    known = {job.name for job in jobs if job.rule == "draw_figure"}
    known |= {name for paper in catalogue.config.papers for name in paper.figures}
    taken = {name.lower() for name in known}
    for name, entry in catalogue.config.looks.items():
        if entry.is_new and name.lower() in taken:
            raise InputError(
                f"{entry.place}another figure has this name. Rename it, or give only `plot`."
            )
        if not entry.is_new and name not in known:
            hint = suggest(name, known) if known else ""
            raise InputError(
                f"{entry.place}no paper has this figure. Give a new one its `kind` and `x`. {hint}"
            )
        taken.add(name.lower())


def _hook(paper: Paper, name: str, *arguments: Any) -> list[Any]:
    module = paper.entry.jobs and import_module(f"identity_effects.{paper.entry.jobs}")
    return list(getattr(module, name)(*arguments)) if hasattr(module, name) else []


def _agreement(catalogue: Catalogue, paper: Paper, values: Sequence[Located]) -> Iterator[Job]:
    name = f"{paper.name}_agreement"
    for rule, function, caption in _AGREEMENT:
        yield catalogue.product(
            rule,
            name,
            function,
            targets=("agreement", name),
            category=paper.title,
            caption=caption,
            reads={v.experiment: (catalogue.collected[v.experiment], v.experiment) for v in values},
            options={"published": [value.model_dump(exclude_none=True) for value in values]},
            modules=_measuring_modules(value.measure for value in values),
        )


def _declared(study: Study, config: Config) -> Iterator[tuple[str, str, Product]]:
    tables = {
        f"{stem}_{suffix}": Product(
            function=f"reporting.claim_tables:{function}",
            caption=caption,
            target=("claims", f"{stem}_claims"),
            claims=stem,
        )
        for stem in study.claims
        for suffix, function, caption in _CLAIM_TABLES
    }
    tables |= study.paper.tables if study.paper else {}
    figures = study.paper.figures if study.paper else config.figures
    yield from (("draw_figure", *figure) for figure in figures.items())
    yield from (("write_table", *table) for table in tables.items())


def _add(catalogue: Catalogue, study: Study, rule: str, name: str, product: Product) -> Job | None:
    claims = study.claims.get(product.claims, [])
    optional = [*product.any_of, *(name for claim in claims for name in claim.experiments)]
    experiments = [
        *product.experiments,
        *(name for name in optional if name in catalogue.collected),
    ]
    if not set(experiments) <= set(catalogue.collected) or not (experiments or product.reads):
        return None
    files = {file: file for file in product.reads}
    reads = {name: (catalogue.collected[name], name) for name in experiments}
    if product.file:
        files |= {name: f"{name}/{product.file}" for name in experiments}
    for label, file in files.items():
        if (writer := catalogue.writer_of(file)) is None:
            return None
        reads[label] = writer, file
    options: dict[str, Any] = dict(product.options)
    modules = _measuring_modules(claim.measure for claim in claims)
    if product.claims:
        options["claims"] = [claim.model_dump(mode="json") for claim in claims]
        options["criteria"] = catalogue.config.settings.statistics.model_dump()
        modules += encoding_modules(catalogue.config.experiments[name] for name in experiments)
    look, caption = study.paper.entry.plot if study.paper else PLAIN, product.caption
    if isinstance(product, Declared):
        if not (cells := _named_cells(catalogue.config, experiments, product)):
            return None
        what = product.model_dump(mode="json", include=set(Plot.model_fields))
        options = {"what": what, "cells": cells, "amend": product.amend}
        modules = _measuring_modules([*product.measure, product.amend])
        if RATING in product.measure:
            caption = about_probes(caption, [catalogue.config.experiments[e] for e in experiments])
    return catalogue.product(
        rule,
        name,
        product.function,
        targets=product.target or (name,),
        category=product.category or (study.paper.title if study.paper else _USERS[rule]),
        caption=caption,
        reads=reads,
        options=options,
        modules=modules,
        look=look | product.plot if isinstance(product, Drawn) else PLAIN,
    )


def _named_cells(config: Config, experiments: Sequence[str], plot: Plot) -> dict[str, Any]:
    """Each cell's settings that the plot names, as a claim sees them. Empty if it shows none."""
    cells = candidates({name: config.experiments[name] for name in experiments})
    known = {name for cell in cells for name in cell.settings}
    if not among(cells, {name: level for name, level in plot.cells.items() if name in known}):
        return {}
    selectors = [plot.cells, *(mark.cells for mark in plot.marks)]
    used = sorted(known & set().union(*plot.settings.values(), *selectors))
    named: dict[str, Any] = {name: [] for name in experiments}
    for cell in cells:
        named[cell.place[0]].append({k: cell.settings[k] for k in used if k in cell.settings})
    return named


def _measuring_modules(measures: Iterable[str]) -> tuple[str, ...]:
    return tuple(measure.partition(":")[0] for measure in measures if ":" in measure)
