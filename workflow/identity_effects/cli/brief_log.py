"""What plain `snakemake` prints during a run: progress and errors, but no listing of each job."""

import atexit
import logging
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from snakemake.logging import ColorizingTextHandler, logger
from snakemake_interface_logger_plugins.common import LogEvent

from identity_effects.cli.outcome import where_to_look
from identity_effects.core.jobs import Job

_OF_EACH_JOB = (LogEvent.JOB_INFO, LogEvent.JOB_STARTED, LogEvent.JOB_FINISHED)
_PROGRESS_LINES = 20


def shorten(workflow: Any) -> None:
    """On the terminal only. Snakemake's log file keeps everything."""
    if workflow.output_settings.verbose or workflow.output_settings.printshellcmds:
        return
    for handler in logger.handlers:
        if isinstance(handler, ColorizingTextHandler):
            handler.addFilter(_is_news)


def end_with_page(jobs: Iterable[Job], results: Path) -> None:
    """After the lines with which Snakemake ends."""
    atexit.register(print, where_to_look(jobs, results), file=sys.stderr)


def _is_news(record: logging.LogRecord) -> bool:
    fields = vars(record)
    if fields.get("event") == LogEvent.PROGRESS:
        done, total = fields["done"], fields["total"]
        return bool(done * _PROGRESS_LINES // total > (done - 1) * _PROGRESS_LINES // total)
    return fields.get("event") not in _OF_EACH_JOB and record.msg != "Select jobs to execute..."
