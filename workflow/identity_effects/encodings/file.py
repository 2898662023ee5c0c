"""The user's own vectors, from a file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import model_validator

from identity_effects.core.dataset import Encode
from identity_effects.core.encoding import StoredCells
from identity_effects.encodings.common import probabilities
from identity_effects.encodings.common.read_vectors import ReadVectors, fixed_encoder, with_details
from identity_effects.encodings.common.transforms import STEPS
from identity_effects.readers.vectors.options import FileOptions
from identity_effects.readers.vectors.reader import read_codes, read_symbols, survey


class Settings(ReadVectors, probabilities.Probabilities, FileOptions):
    defaults_to_vocabulary: ClassVar[bool] = True
    kind: Literal["file"] = "file"
    """Vectors from a file."""
    file: Path
    """CSV, TSV, GloVe or word2vec text (also gzipped), xlsx, Parquet, NumPy, HDF5, safetensors."""

    @model_validator(mode="after")
    def _coordinates_stay_classes(self) -> Self:
        used = [step for step in STEPS if dict(self)[step]]
        if self.hide_held_out and used:
            raise ValueError(
                f"`hide_held_out` needs probabilities, and `{used[0]}` leaves none. Keep one."
            )
        return self

    def label(self) -> str:
        """Such as `glove` for glove.txt.gz, or `glove (centred, normalised)`."""
        path = self.file
        stem = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
        return with_details(stem, self, self.sheet, self.array, *probabilities.changes(self))

    @staticmethod
    def describe(settings: Mapping[str, Any]) -> str:
        options = (
            f"{name.replace('_', ' ')}: {value['name'] if isinstance(value, Mapping) else value}"
            for name, field in FileOptions.model_fields.items()
            if (value := settings.get(name, field.default)) != field.default
        )
        return with_details(
            f"the vectors of {settings['file']['name']}",
            settings,
            *options,
            *probabilities.changes(settings),
        )

    @staticmethod
    def scope(cells: StoredCells, unit: str) -> str:
        return ", on fixed codes"

    def vocabulary(self) -> list[str]:
        return read_symbols(self.file, self)

    def planned_dimension(self, symbols: int) -> int:
        dimension = self.components or survey(self.file, self).dimension
        return dimension or super().planned_dimension(symbols)

    def planned_symbols(self) -> int | None:
        return len(survey(self.file, self).rows)

    def planned_exemplars(self) -> int:
        return max(survey(self.file, self).rows.values(), default=1)

    def encoder(self, symbols: Sequence[str] | None, files: Mapping[str, Path]) -> Encode:
        codes, note = read_codes(self.file, symbols, self)
        peaks = None
        if self.temperature != 1 or self.hide_held_out:
            probabilities.refuse_other_vectors(codes, self.file)
            if self.hide_held_out:
                peaks = probabilities.likeliest_coordinates(codes, self.file)
            vectors = probabilities.at_temperature(codes.vectors, self.temperature, self.file)
            codes = replace(codes, vectors=vectors)
        return fixed_encoder(codes, note, self, self.file, peaks)

    def source(self) -> Path:
        return self.file
