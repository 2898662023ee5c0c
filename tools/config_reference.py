"""Writes the JSON schema and the tables of config/README.md from the settings' own classes.

Run it after a change to any of them: `./run python tools/config_reference.py`.
"""

from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from identity_effects.config.entry import Entry
from identity_effects.config.model import Settings
from identity_effects.foundation import registry
from identity_effects.learners.settings import Learner
from identity_effects.locations import PROJECT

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
    entry["required"] = []  # a file may only amend an experiment
    entry["properties"] |= {
        "task": {"anyOf": [{"type": "string"}, *map(_sweepable, _models("tasks").values())]},
        "encoding": _one_or_list({"$ref": "#/$defs/Encoding"}),
        "learner": {"anyOf": [{"type": "string"}, _sweepable(Learner)]},
    }
    top["$defs"]["Encoding"] = {"anyOf": encodings}
    top["properties"]["experiments"]["additionalProperties"] = {"anyOf": [entry, {"type": "null"}]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_untitled(top)}


def _models(family: str) -> dict[str, type[BaseModel]]:
    return {kind: registry.load(family, kind).Settings for kind in registry.kinds(family)}


def _one_or_list(value: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [value, {"type": "array", "items": value}]}


def _sweepable(model: type[BaseModel]) -> dict[str, Any]:
    own = model.model_json_schema()
    for name, value in own["properties"].items():
        notes = {key: value.pop(key) for key in ("description", "default") if key in value}
        if "symbols" in name or name == "held_out":
            for option in value["anyOf"]:
                option.pop("items", None)  # a symbol may look like a number
        own["properties"][name] = notes | _one_or_list(value)
    return own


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
    sections: dict[str, Any] = (
        {"Top level": Settings, **groups, "An experiment": Entry, "`learner`": Learner}
        | {f"Task `{kind}`": model for kind, model in _models("tasks").items()}
        | {f"Encoding `{kind}`": model for kind, model in _models("encodings").items()}
    )
    return "".join(f"\n## {title}\n\n{_table(model)}" for title, model in sections.items())


def _table(model: type[BaseModel]) -> str:
    rows = ["| Key | Default | Meaning |", "|---|---|---|"]
    properties = model.model_json_schema()["properties"]
    for name, field in model.model_fields.items():
        if not field.description:
            continue
        default, choices = properties[name].get("default"), properties[name].get("enum")
        shown = "" if default is None or isinstance(default, dict) else _as_yaml(default)
        meaning = " ".join(field.description.split()).replace("|", "\\|")
        if choices:
            meaning = f"{', '.join(f'`{choice}`' for choice in choices)}. {meaning}"
        rows.append(f"| `{name}` | {shown} | {meaning} |")
    return "\n".join(rows) + "\n"


def _as_yaml(value: object) -> str:
    return f"`{yaml.safe_dump([value], default_flow_style=True).strip()[1:-1]}`"


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
