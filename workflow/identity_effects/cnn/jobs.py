"""The jobs from images to softmax encodings."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from identity_effects.cnn.recipe import Recipe
from identity_effects.core.encoding import StudySettings
from identity_effects.core.jobs import KEY_PATTERN, Job, Progress, Work, work_key
from identity_effects.core.randomness import seed_of_run
from identity_effects.fingerprints.digests import digest, planned_digest
from identity_effects.fingerprints.reach import stage_code
from identity_effects.readers.images.sets import extent, picture_folders, source_files

_SECONDS_PER_IMAGE = 0.0007
_BASE_MEGABYTES = 2000
"""With MNIST."""
# All of the user's images are read, perhaps as float64, and copied while they are scaled.
_BYTES_PER_VALUE = 16
_MNIST_EXTENT = 60_000, 10_000, 28 * 28
"""Training images, test images, and the pixels of one."""
_FOLDER = rf"(?P<unit>cnn/[\w-]+_{KEY_PATTERN})/"
_SNAPSHOT = rf"(?={_FOLDER})cnn/(?P<name>[^/]+/epoch_\d+)"
STORED_FILES = {
    "train_cnn": [rf"{_SNAPSHOT}\.h5", rf"{_FOLDER}\.kept/(?:epoch|towards)_\d+\.h5"],
    "encode_images": [rf"{_SNAPSHOT}_softmax_(?:train|test)\.h5"],
}


@dataclass(frozen=True)
class Run:
    """One run of the CNN. The default is the paper's: on MNIST, and on all its classes."""

    images: Path | None = None
    withheld: tuple[str, ...] = ()
    number: int = 1


class CnnJobs:
    def __init__(self, study: StudySettings, wanted: Iterable[tuple[Run, int]]) -> None:
        """Chain each run's snapshots, so that a later one continues from an earlier one."""
        self._recipe, self._seed = study["cnn"], study["seed"]
        folder = study["mnist"] and str(study["mnist"])
        self.mnist = Job(
            "fetch_mnist", "mnist", {}, unkeyed={"folder": folder}, activity="fetching MNIST"
        )
        self.snapshots: dict[tuple[Run, int], Job] = {}
        self._softmaxes: dict[tuple[Run, int], Job] = {}
        latest: dict[Run, Job] = {}
        in_order = sorted(set(wanted), key=lambda pair: pair[1])
        self._last_epochs = dict(in_order)
        for run, epoch in in_order:
            job = self._snapshot(run, epoch, latest.get(run))
            latest[run] = self.snapshots[run, epoch] = job

    def softmax(self, run: Run, epoch: int) -> Job:
        if (run, epoch) not in self._softmaxes:
            snapshot = self.snapshots[run, epoch]
            self._softmaxes[run, epoch] = Job(
                "encode_images",
                snapshot.name,
                {"from": snapshot.key, "recipe": snapshot.settings["recipe"]},
                needs=(snapshot, *self._image_jobs(run)),
                inputs={"snapshot": snapshot.outputs[0], "mnist": self.mnist.name},
                unkeyed=snapshot.unkeyed,
                numbers_only=True,
                user_files=snapshot.user_files,
                seconds=self._epoch_seconds(run) / 2,
                megabytes=snapshot.megabytes,
                activity="encoding images",
                libraries="training",
            )
        return self._softmaxes[run, epoch]

    def _epoch_seconds(self, run: Run) -> float:
        train, test, pixels = (extent(run.images) if run.images else None) or _MNIST_EXTENT
        train = min(self._recipe.train_images or train, train)
        test = min(self._recipe.test_images or test, test)
        return _SECONDS_PER_IMAGE * (train + test / 3) * pixels / _MNIST_EXTENT[2]

    def _megabytes(self, run: Run) -> int:
        train, test, values = (run.images and extent(run.images)) or (0, 0, 0)
        return _BASE_MEGABYTES + _BYTES_PER_VALUE * (train + test) * values // 10**6

    def _image_jobs(self, run: Run) -> tuple[Job, ...]:
        return () if run.images else (self.mnist,)

    def _snapshot(self, run: Run, epoch: int, earlier: Job | None) -> Job:
        files, digests = _sources(run.images) if run.images else ((), [])
        settings: dict[str, Any] = {
            "images": digests or "mnist",
            "withheld": run.withheld,
            "recipe": self._recipe.model_dump(include=set(Recipe.model_fields)),
            "seed": seed_of_run(self._seed, run.number),
        }
        # Each run has its own folder, so that trying a setting does not cost the run before it.
        key = work_key(settings, stage_code("train_cnn", (), True).digest)
        folder, name = f"{'images' if run.images else 'mnist'}_{key}", f"epoch_{epoch:03d}"
        epochs = range(earlier.settings["epoch"] if earlier else 0, epoch)
        seconds = len(epochs) * self._epoch_seconds(run)
        return Job(
            "train_cnn",
            f"{folder}/{name}",
            settings | {"epoch": epoch},
            needs=(*self._image_jobs(run), *filter(None, [earlier])),
            inputs={"mnist": self.mnist.name} | ({"start": earlier.outputs[0]} if earlier else {}),
            unkeyed={
                "images": run.images and str(run.images),
                "last_epoch": self._last_epochs[run],
            },
            numbers_only=True,
            user_files=files,
            work=(Work(f"cnn/{folder}", f"{name}.h5", seconds, "the CNN"),),
            seconds=seconds,
            megabytes=self._megabytes(run),
            activity="training the CNN",
            progress=Progress(f"cnn/{folder}/.kept/[!.]*.h5", "history/train_loss", epochs),
            libraries="training",
        )


def _sources(images: Path) -> tuple[tuple[Path, ...], list[str]]:
    """The files and their digests. A picture's place counts too, since it gives split and class."""
    files = tuple(source_files(images))
    digests = [planned_digest(file) for file in files]
    if picture_folders(images):
        digests = [digest([digests, [file.relative_to(images).parts[:2] for file in files]])]
    return files, digests
