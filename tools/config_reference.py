"""Writes the JSON schema and the tables of config/README.md from the classes of settings.

Run it after a change to any of them: `./run python tools/config_reference.py`.
"""

from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from identity_effects.config.claim_entry import ClaimEntry
from identity_effects.config.entry import Entry
from identity_effects.config.figures import Declared, FigureEntry
from identity_effects.config.model import Settings
from identity_effects.config.papers import PaperEntry, Record
from identity_effects.core import registry
from identity_effects.core.settings import meaning
from identity_effects.learners.custom.options import FOUND_OUT
from identity_effects.learners.libraries import pytorch
from identity_effects.learners.settings import Learner
from identity_effects.locations import PROJECT
from identity_effects.reporting.plots.look import Plot
from identity_effects.training.settings import TrainingSettings

MARKER = "<!-- tools/config_reference.py writes everything below this line. -->\n"


def files() -> dict[Path, str]:
    readme = PROJECT / "config" / "README.md"
    introduction = readme.read_text(encoding="utf-8").partition(MARKER)[0]
    return {
        readme: introduction + MARKER + _tables(),
        PROJECT / "workflow/schemas/config.schema.yaml": "# Written by tools/config_reference.py.\n"
        + yaml.safe_dump(schema(), sort_keys=False, allow_unicode=True, width=100),
    }


def schema() -> dict[str, Any]:
    top = Settings.model_json_schema()
    entry = Entry.model_json_schema()
    encodings: list[dict[str, Any]] = [
        {"type": "string"},
        *map(_sweepable, _models("encodings").values()),
    ]
    for encoding in encodings[1:]:
        encoding["properties"]["name"] = {"type": "string"}
    top["$defs"] |= entry.pop("$defs")
    entry["required"] = []  # a file may only amend an experiment
    entry["properties"] |= {
        "task": {"anyOf": [{"type": "string"}, *map(_sweepable, _models("tasks").values())]},
        "encoding": _one_or_list({"$ref": "#/$defs/Encoding"}),
        "learner": _one_or_list({"anyOf": [{"type": "string"}, {"$ref": "#/$defs/Learner"}]}),
    }
    # One mapping may sweep several kinds, and so hold the settings of any.
    settings: dict[str, Any] = {"name": {"type": "string"}}
    for model in (*_models("learners").values(), Learner, pytorch.Settings):
        for name, value in _sweepable(model)["properties"].items():
            if name in FOUND_OUT:
                continue
            value.pop("default", None)
            forms = settings.setdefault(name, value)["anyOf"]
            forms += [form for form in value["anyOf"] if form not in forms]
    top["$defs"]["Learner"] = {
        "type": "object",
        "properties": settings,
        "additionalProperties": False,
    }
    top["$defs"]["Encoding"] = {"anyOf": encodings}
    top["properties"]["experiments"]["additionalProperties"] = {"anyOf": [entry, {"type": "null"}]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_untitled(top)}


def _models(family: str) -> dict[str, Any]:
    return {kind: registry.load(family, kind).Settings for kind in registry.kinds(family)}


def _one_or_list(value: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [value, {"type": "array", "items": value}]}


def _sweepable(model: type[BaseModel]) -> dict[str, Any]:
    described = model.model_json_schema()
    for name, value in described["properties"].items():
        notes = {key: value.pop(key) for key in ("description", "default") if key in value}
        if "symbols" in name or name == "held_out":
            for option in value.get("anyOf", ()):
                option.pop("items", None)  # a symbol may look like a number
        described["properties"][name] = notes | _one_or_list(value)
    return described


def _untitled(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: _untitled(value) for key, value in node.items() if key != "title"}
    return list(map(_untitled, node)) if isinstance(node, list) else node


def _tables() -> str:
    groups = {
        f"`{name}`": field.annotation
        for name, field in Settings.model_fields.items()
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel)
    }
    models: dict[str, Any] = {
        "Top level": Settings,
        **groups,
        "An experiment": Entry,
    }
    models |= {"A claim": ClaimEntry, "A figure": FigureEntry}
    tables = {title: _table(model) for title, model in models.items()}
    tables["Training, for every network"] = _table(TrainingSettings)
    for kind, model in _models("learners").items():
        tables[f"Learner `{kind}`"] = _table(model, TrainingSettings) + _defaults(kind)
    tables["A PyTorch model"] = _table(pytorch.Settings, Learner)
    for family, title in (("tasks", "Task"), ("encodings", "Encoding")):
        tables |= {f"{title} `{kind}`": _table(model) for kind, model in _models(family).items()}
    tables["A paper"] = _table(PaperEntry)
    tables["A paper's `record`"] = _table(Record)
    tables["A paper's table or figure"] = _table(Declared, Plot)
    return "".join(f"\n## {title}\n\n{table}" for title, table in tables.items())


def _defaults(kind: str) -> str:
    """What the learner's `defaults` adds to its table: in general, and where a task differs."""
    defaults = _models("learners")[kind].defaults
    cases = {"Defaults": defaults("")}
    for task in registry.kinds("tasks"):
        if defaults(task) != cases["Defaults"]:
            cases[f"On the task `{task}`, instead"] = defaults(task)
    return "".join(f"\n{case}: {_as_yaml(values)}.\n" for case, values in cases.items() if values)


def _table(model: type[BaseModel], without: type[BaseModel] | None = None) -> str:
    rows = ["| Key | Default | Meaning |", "|---|---|---|"]
    properties = model.model_json_schema()["properties"]
    for name in model.model_fields:
        if not meaning(model, name) or (without and name in without.model_fields):
            continue
        default, choices = properties[name].get("default"), properties[name].get("enum")
        shown = "" if default is None or isinstance(default, dict) else _as_yaml(default)
        text = " ".join(meaning(model, name).split()).replace("|", "\\|")
        if choices:
            text = f"{', '.join(f'`{choice}`' for choice in choices)}. {text}"
        rows.append(f"| `{name}` | {shown} | {text} |")
    return "\n".join(rows) + "\n" if rows[2:] else "It has no settings.\n"


def _as_yaml(value: object) -> str:
    listed = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=1000)
    return f"`{listed.strip()[1:-1]}`"


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
