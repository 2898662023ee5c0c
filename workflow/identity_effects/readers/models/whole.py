"""A pretrained model that `transformers` runs. One local job downloads it; the rest are offline.

Planning imports no PyTorch, and asks the Hub nothing if the revision is a commit.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationInfo, model_validator
from pydantic.json_schema import SkipJsonSchema

from identity_effects.core.extras import require_extra
from identity_effects.core.jobs import Job
from identity_effects.core.settings import SettingsGroup
from identity_effects.errors import InputError
from identity_effects.fingerprints.digests import digest, planned_digest
from identity_effects.readers.models import sources
from identity_effects.readers.vectors.selection import listing

# Neither code nor pickles.
_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]
_OF_FILES = "files:"


class WholeModel(SettingsGroup):
    """Once validated, `revision` is a commit on the Hub, or the digest of the folder's files."""

    model: str = Field(min_length=1)
    """A folder, or else a name on the Hugging Face Hub. Its weights must be safetensors."""
    revision: str | None = None
    """A branch, tag or commit on the Hub. Default: `main`, as this machine last fetched it."""
    folder: SkipJsonSchema[Path | None] = None

    @model_validator(mode="before")
    @classmethod
    def _pin(cls, values: Any, info: ValidationInfo) -> Any:
        model = values.get("model")
        is_named = model and isinstance(model, str | Path)
        if not is_named or values.get("folder") or set(values) - set(cls.model_fields):
            return values
        revision = values.get("revision") and str(values["revision"])
        if str(revision).startswith(_OF_FILES):  # as results describe a folder
            return values
        folder = sources.folder_named(model, revision, (info.context or {}).get("folder", ""))
        if not folder:
            return {**values, "revision": sources.commit_of(str(model), revision, "config.json")}
        fetch = sources.in_folder(folder)
        fetch("config.json")
        fetch(sources.WEIGHTS, sources.SHARDS)
        content = digest([(file.name, planned_digest(file)) for file in _files_in(folder)])
        return {**values, "model": folder.name, "revision": _OF_FILES + content, "folder": folder}

    @staticmethod
    def cite(settings: Mapping[str, Any]) -> str:
        """For the methods."""
        model, revision = settings["model"], settings["revision"]
        if sources.is_commit(revision):
            return f"{model} (revision {revision[:7]})"
        return f"{model} (files with the digest {revision.removeprefix(_OF_FILES)})"

    def fetch_job(self) -> Job:
        """It belongs among the `needs` of each job that calls `load`."""
        name = re.sub(r"[^\w-]", "-", self.model, flags=re.ASCII)
        return Job(
            "fetch_model",
            f"{name}_{digest([self.model, self.revision])}",
            {"model": self.model, "revision": self.revision},
            unkeyed={"folder": self.folder and str(self.folder)},
            user_files=_files_in(self.folder) if self.folder else (),
            activity="fetching a model",
        )

    def fetch(self) -> None:
        """Into the Hub's local cache, unless it is there."""
        require_extra("pretrained", self.model)
        if self.folder:
            return
        import huggingface_hub as hub

        download = sources.on_hub(self.model, self.revision)
        download(sources.WEIGHTS, sources.SHARDS)
        with sources.hub_errors(self.model, "files"):
            hub.snapshot_download(
                self.model, revision=self.revision, allow_patterns=_FILES, ignore_patterns="*/*"
            )

    def load(self, loader: str, **options: Any) -> Any:
        """By a class of `transformers`, such as "AutoTokenizer". Weights come in float32."""
        require_extra("pretrained", self.model)
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        if has_weights := loader.startswith("AutoModel"):
            options |= {"dtype": "float32", "use_safetensors": True, "output_loading_info": True}
        place = self.folder or self._cached()
        try:
            loaded = getattr(transformers, loader).from_pretrained(
                place, local_files_only=True, trust_remote_code=False, **options
            )
        except Exception as error:  # each kind of file has its own
            raise InputError(
                f"{self.model} cannot be loaded by {loader} ({sources.cause_of(error)}). Name a "
                "whole model of that kind, which needs no code of its own."
            ) from None
        if not has_weights:
            return loaded
        model, report = loaded
        if missing := sorted(report["missing_keys"]):  # the library would draw them at random
            raise InputError(
                f"{self.model} has no weights for {listing(missing)}, which {loader} needs. Name "
                "a whole model of that kind."
            )
        return model

    def _cached(self) -> Path:
        import huggingface_hub as hub

        found = hub.try_to_load_from_cache(self.model, "config.json", None, self.revision)
        if not isinstance(found, str):
            raise InputError(
                f"{self.model} is not in {hub.constants.HF_HUB_CACHE}. On a cluster, set HF_HOME "
                "to a shared folder. To download it again, delete datasets/models/."
            )
        return Path(found).parent


def _files_in(folder: Path) -> tuple[Path, ...]:
    return tuple(sorted(file for pattern in _FILES for file in folder.glob(pattern)))
