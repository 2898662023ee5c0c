"""Loads and validates a whole configuration."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from identity_effects.config.cells import Experiment
from identity_effects.config.experiments import expand, refuse_too_large
from identity_effects.config.model import Settings
from identity_effects.config.reading import Document
from identity_effects.config.validation import validate
from identity_effects.errors import InputError
from identity_effects.foundation import registry
from identity_effects.locations import PROJECT

# An experiment's name is also a folder and a target, beside these.
_TAKEN = re.compile(
    r"all|cnn|claims|datasets|figures|logs|mnist|quick|as_printed|record|tables|theory|trials"
    r"|agreement|reproduce|publish_record|(dr_|deja_vu_)?(figure|table)_\d+"
)


@dataclass(frozen=True)
class Config:
    settings: Settings
    experiments: dict[str, Experiment]


def load_config(files: Sequence[Path] = (), values: Mapping[str, Any] | None = None) -> Config:
    """The papers' configuration (unless `papers: false`), then each file, then `values`."""
    document = _read(files, values)
    if validate(Settings, document.tree, document, ()).papers:
        document = _read([PROJECT / "config" / "config.yaml", *files], values)
    settings = validate(Settings, document.tree, document, ())
    if settings.mnist:
        folder = document.resolve(("mnist",), settings.mnist)
        settings = settings.model_copy(update={"mnist": folder})
    if re.search(r"[{}]", str(settings.results)):
        raise document.error(("results",), "Snakemake reads braces as wildcards. Leave them out.")
    experiments: dict[str, Experiment] = {}
    for name in sorted(settings.experiments):
        if settings.experiments[name] in (None, "null"):
            continue
        _check_name(name, experiments, document)
        experiments[name] = expand(name, document, settings.scale)
        refuse_too_large(experiments.values(), document, ("experiments", name))
    if not experiments and not settings.papers:
        place = f"{files[-1]}: " if files else ""
        raise InputError(f"{place}there are no `experiments`. Add one, as `init` shows.")
    return Config(settings, experiments)


def _read(files: Sequence[Path], values: Mapping[str, Any] | None) -> Document:
    document = Document()
    for path in files:
        document.add_file(path)
    document.add_values(values or {})
    return document


def _check_name(name: str, earlier: Mapping[str, Experiment], document: Document) -> None:
    key = ("experiments", name)
    if not re.fullmatch(r"[^\W_][\w-]{0,79}", name):
        raise document.error(key, "a name may hold up to 80 letters, digits, _ and -. Rename it.")
    rules = [stage.replace("-", "_") for stage in registry.kinds("stages")]
    if _TAKEN.fullmatch(name.lower()) or name.lower() in (*map(str.lower, earlier), *rules):
        raise document.error(key, "another folder or target has this name. Rename it.")
