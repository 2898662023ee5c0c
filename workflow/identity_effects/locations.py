"""Where the package, the workflow that drives it, and the caches lie."""

import os
import tempfile
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = PACKAGE.parent.parent
# A wheel carries its own copy of workflow/, config/ and profiles/.
PROJECT = _CHECKOUT if (PACKAGE.parent / "Snakefile").is_file() else PACKAGE / "_project"
RECORD = PROJECT / "record"
SET_ASIDE = "set-aside"  # in a results folder
_DOWNLOADS = {"HF_HOME": "huggingface", "IDENTITY_EFFECTS_CACHE": "identity-effects"}


def ensure_cache(working_folder: Path = Path()) -> None:
    """If the user's cache cannot be written, have libraries and jobs use one in that folder."""
    usual = platformdirs.user_cache_path()
    try:
        usual.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=usual).close()
    except OSError:
        spare = working_folder.absolute() / ".snakemake" / "cache"
        os.environ["XDG_CACHE_HOME"] = str(spare)
        os.environ.setdefault("MPLCONFIGDIR", str(spare / "matplotlib"))
        for variable, name in _DOWNLOADS.items():  # what is there can still be read
            if os.access(usual / name, os.R_OK):
                os.environ.setdefault(variable, str(usual / name))
