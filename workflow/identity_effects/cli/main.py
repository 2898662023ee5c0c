"""Parses the command line, and turns errors into one line each."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from identity_effects.errors import InputError
from identity_effects.locations import ensure_cache

_PASSED_ON = "Other options go to Snakemake, such as --cores 4, --profile slurm or -n."


def main(arguments: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # at the default of 700, collecting is a fifth of the imports' time
    atexit.register(gc.freeze)  # and nothing is worth collecting at the end
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a locale may lack × or a user's symbol
    parser = _parser()
    options, others = parser.parse_known_args(arguments)
    if others and options.command not in ("run", "reproduce"):
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        return _dispatch(options, others)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(f"Error: {error.filename}: {error.strerror}. Choose another path.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2


def _dispatch(options: argparse.Namespace, others: list[str]) -> int:
    ensure_cache(vars(options).get("output") or Path())
    # Each command imports only what it needs, so that it starts quickly.
    if options.command == "init":
        from identity_effects.cli.init import write_study

        write_study(options.study)
        return 0
    if options.command == "check":
        from identity_effects.cli.check import check_study

        check_study(options.study)
        return 0
    if options.command == "prune":
        from identity_effects.cli.prune import prune

        prune(options)
        return 0
    if options.command == "publish":
        from identity_effects.cli.publish import publish

        return publish(options)
    if options.command == "verify":
        from identity_effects.cli.verify import verify_record

        return verify_record(options)
    from identity_effects.cli.run import reproduce, run_study

    if options.command == "run":
        return run_study(options, others)
    return reproduce(options, others)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("should be a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="identity-effects",
        description="When can a neural network learn that two things are the same?",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=metadata.version("identity-effects"))
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str, **extra: Any) -> argparse.ArgumentParser:
        add = partial(commands.add_parser, help=summary, description=summary, allow_abbrev=False)
        return add(name, **extra)

    init = command("init", "Write a commented study to start from.")
    init.add_argument("study", type=Path, nargs="?", default=Path("study.yaml"))
    check = command("check", "Validate a study, and show its cells, the theory and the run time.")
    check.add_argument("study", type=Path)
    run = command(
        "run",
        "Run a study's experiments.",
        usage="%(prog)s STUDY [--from-record] [--output FOLDER] [OPTION ...]",
        epilog=_PASSED_ON,
    )
    run.add_argument("study", type=Path)
    reproduce = command(
        "reproduce",
        "Reproduce the papers, or only some targets, such as figure_7.",
        usage="%(prog)s [--quick] [TARGET ...] [--from-record] [--output FOLDER] [OPTION ...]",
        epilog=_PASSED_ON,
    )
    reproduce.add_argument("--quick", action="store_true", help="every stage at a small scale")
    prune = command("prune", "List the stored work that the given studies do not need.")
    prune.add_argument("studies", type=Path, nargs="*", metavar="STUDY")
    prune.add_argument("--papers", action="store_true", help="keep what `reproduce` needs")
    prune.add_argument("--quick", action="store_true", help="keep what `reproduce --quick` needs")
    prune.add_argument("--delete", action="store_true", help="delete what is listed")
    verify = command("verify", "Train a sample of the record's trials again, and compare.")
    verify.add_argument("papers", nargs="*", metavar="PAPER", help="default: all")
    verify.add_argument("--cells", type=_positive, default=3, help="of each paper (default: 3)")
    verify.add_argument("--seed", type=int, default=0, help="of the sample")
    verify.add_argument(
        "--seconds", type=float, default=60, help="prefer trials no longer than this (default: 60)"
    )
    publish = command("publish", "Put finished trials into the record, and make its pages.")
    publish.add_argument("--output", type=Path, metavar="FOLDER", help="default: results/")
    either = publish.add_mutually_exclusive_group()
    either.add_argument("papers", nargs="*", default=[], metavar="PAPER", help="whose trials")
    either.add_argument("--check", action="store_true", help="fail if a page is out of date")
    for sub in (run, reproduce, prune):
        sub.add_argument("--output", type=Path, metavar="FOLDER", help="default: results/")
        overrides = partial(sub.add_argument, nargs="+", default=[], help="amends the settings")
        overrides("--configfile", "--configfiles", type=Path, metavar="FILE")
        overrides("--config", "-C", metavar="KEY=VALUE")
    for sub in (run, reproduce):
        sub.add_argument(
            "--from-record",
            action="store_true",
            help="take the trials that the record has, and train only the rest",
        )
        sub.add_argument(
            "--adopt",
            action="store_true",
            help="after a change of code, keep stored work if a sample of it repeats",
        )
        sub.add_argument("--verbose", action="store_true", help="show Snakemake's log")
        # Those of Snakemake's options that this command must know of, or add to.
        known = partial(sub.add_argument, help=argparse.SUPPRESS)
        known("--cores", "-c", nargs="?", const="all")
        known("--jobs", "-j")
        known("--profile")
        known("--workflow-profile")
        known("--directory", "-d")
    return parser
