"""What to say to PBS, SGE and LSF, and what their answers mean. Runs on Python 3.6 and later.

Memory is asked for as `select=1:mem=` on PBS, and as `rusage[mem=]` with the limit `-M` on LSF. On
SGE it is the first consumable one of `SGE_MEMORY`, divided by the slots where it counts per slot.
If there is none, a job takes enough slots that their share of a host's memory covers it. Several
slots use the parallel environment `smp`, or else the first with the rule `$pe_slots`.

Snakemake's own plugins can repeat or lose work. That for SGE (0.6.31) takes a running job for
failed when `qstat` has had no answer for 90 s. That for LSF (0.3.3) takes a job on an unreachable
host (`UNKWN`) for a success, and sets no `-M`.
"""

import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ANSWER_SECONDS = 60
# SGE's names for memory, in the order of preference. The last two limit the address space, of which
# TensorFlow maps far more than it uses: 1,300 MB more on two threads.
SGE_MEMORY = ("m_mem_free", "mem_free", "virtual_free", "h_rss", "h_vmem", "s_vmem")
UNUSED_ADDRESS_SPACE_MB = 4000

# The first of the `states` that the answer to `list` matches is the job's. An answer that matches
# none, such as "cannot connect to server", says nothing about the job.
COMMANDS = {
    "pbs": {
        "submit": "qsub -V -N {rule} -j oe -o {log} -l select=1:ncpus={threads}:mem={mem_mb}mb"
        "{gpu} -l walltime={hours}:{minutes:02}:00",
        "gpu": ":ngpus={}",
        "id": r"^(\d\S*)",
        "list": "qstat -f {id}",
        "states": (
            ("gone", r"^qstat: .*(Unknown Job Id|Job has finished)|^ +job_state = [CFX]"),
            ("held", r"^ +job_state = H(?=[\s\S]*^ +(Hold_Types = [uo]+$|depend = ))"),
            ("stuck", r"^ +job_state = H"),
            ("alive", r"^ +job_state = "),
        ),
        "reason": r"^ +comment = (.*)",
        "cancel": "qdel",
    },
    "sge": {
        "submit": "qsub -terse -V -cwd -S /bin/sh -N {rule} -j y -o {log} {slots_and_memory}"
        "{gpu} -l h_rt={hours}:{minutes:02}:00",
        "gpu": " -l gpu={}",
        "id": r"^(\d+)",
        "list": "qstat -j {id}",
        "states": (
            ("gone", r"^Following jobs do not exist"),
            ("stuck", r"^error reason"),
            ("alive", r"^job_number:"),
        ),
        "reason": r"^error reason +\d+: +(.*)",
        "cancel": "qdel",
    },
    "lsf": {
        "submit": "bsub -J {rule} -o {log} -n {threads} -R span[hosts=1] -R rusage[mem={mem_mb}MB]"
        " -M {mem_mb}MB{gpu} -W {hours}:{minutes:02}",
        "gpu": " -gpu num={}",
        "id": r"Job <(\d+)>",
        "list": "bjobs -noheader -o stat {id}",
        "states": (
            ("gone", r"^Job <\d+> is not found|^(DONE|EXIT|ZOMBI)\b"),
            ("held", r"^[PU]SUSP\b"),
            ("alive", r"^(PEND|PROV|RUN|SSUSP|WAIT|UNKWN)\b"),
        ),
        "cancel": "bkill",
    },
}


def commands() -> dict:
    if shutil.which("bsub"):
        return COMMANDS["lsf"]
    qsub = shutil.which("qsub")
    if not qsub:
        sys.exit("Error: neither qsub nor bsub is on PATH. Run this on the cluster's submit host.")
    is_sge = "SGE_ROOT" in os.environ or Path(qsub).with_name("qconf").exists()
    return COMMANDS["sge" if is_sge else "pbs"]


def ask(*words: str) -> str:
    """All that a command prints, or why it printed nothing."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    try:
        done = subprocess.run(words, timeout=ANSWER_SECONDS, **pipes)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return done.stdout.decode(errors="replace")


def submission(
    rule: str, log: Path, threads: int, mem_mb: int, runtime: int, gpus: int = 0
) -> list:
    template = commands()["submit"]
    return template.format(
        rule=rule,
        log=log,
        threads=threads,
        mem_mb=mem_mb,
        gpu=commands()["gpu"].format(gpus) if gpus else "",
        hours=runtime // 60,
        minutes=runtime % 60,
        slots_and_memory="{slots_and_memory}" in template and _sge_request(threads, mem_mb),
    ).split()


def state(number: str) -> tuple:
    """One of alive, held, stuck, gone and unknown, with the scheduler's words for it."""
    dialect = commands()
    answer = ask(*dialect["list"].format(id=number).split())
    found = (
        name for name, pattern in dialect["states"] if re.search(pattern, answer, re.MULTILINE)
    )
    reason = "reason" in dialect and re.search(dialect["reason"], answer, re.MULTILINE)
    return next(found, "unknown"), reason.group(1) if reason else answer.strip().partition("\n")[0]


def cancel(*numbers: str) -> None:
    ask(*commands()["cancel"].split(), *numbers)


def _sge_request(threads: int, mem_mb: int) -> str:
    """SGE reserves only what a site has made consumable. Out of the box, that is slots alone."""
    rows = (line.split() for line in ask("qconf", "-sc").splitlines())
    consumable = {row[0]: row[5] for row in rows if len(row) > 5 and row[4] != "NO"}
    memory = next((name for name in SGE_MEMORY if consumable.get(name, "NO") != "NO"), None)
    if memory is None:
        slots, request = max(threads, _sge_slots_holding(mem_mb)), f"mem_free={mem_mb}M"
    else:
        mem_mb += UNUSED_ADDRESS_SPACE_MB if memory.endswith("_vmem") else 0
        shares = threads if consumable[memory] == "YES" else 1  # YES counts by the slot
        slots, request = threads, f"{memory}={math.ceil(mem_mb / shares)}M"
    return f"-pe {_sge_environment()} {slots} -l {request}" if slots > 1 else f"-l {request}"


def _sge_slots_holding(mem_mb: int) -> int:
    """The slots whose share of a host's memory covers the job, on any host that is large enough."""
    hosts = re.findall(r"num_proc'>(\d+)<.*?mem_total'>(\S+?)<", ask("qhost", "-xml"), re.DOTALL)
    slots = [1]
    for cores, total in hosts:
        if total[-1] in "MGT":
            share = mem_mb / (float(total[:-1]) * 1024 ** "MGT".index(total[-1]))
            slots += [math.ceil(share * int(cores))] if share <= 1 else []
    return max(slots)


def _sge_environment() -> str:
    """A parallel environment that keeps a job on one host."""
    names = ask("qconf", "-spl").splitlines()
    if "smp" in names:
        return "smp"
    return next((name for name in names if "$pe_slots" in ask("qconf", "-sp", name)), "smp")
