import sys
from functools import cache


include: "workflow/Snakefile"


# Only after the include does this name the package beside this file, and not an installed one.
from identity_effects.cli import brief_log, publish


onstart:
    brief_log.shorten(workflow)


onsuccess:
    brief_log.end_with_page(plan.jobs.values(), RESULTS)


rule reproduce:
    """Everything that the configuration asks for."""
    default_target: True
    input:
        rules.all.input,
    localrule: True


# Only if it is asked for, and as things stood before the run.
publication = cache(errors_as_one_line()(lambda: publish.order(study)))


rule publish_record:
    """Put this run's papers into docs/reproduction/, and keep the others."""
    input:
        lambda wildcards: publication() and bridge.files(plan.targets["record"]),
    log:
        RESULTS / "logs/publish_record/record.log",
    localrule: True
    conda:
        "envs/environment.yaml"
    params:
        python=sys.executable,
        order=lambda wildcards: publication(),
    shell:
        "{params.python:q} -m identity_effects.cli.publish {params.order:q}"
        " 2>&1 | tee {log:q} >&2"
