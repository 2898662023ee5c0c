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
        lambda wildcards: bridge.to_look_at(),
    localrule: True


# Only if it is asked for, and as things stood before the run.
publication = cache(errors_as_one_line()(lambda: publish.publishable(study)))


rule publish_record:
    """Put this run's trials into record/, and make the pages in docs/reproduction/ from them."""
    input:
        lambda wildcards: publication() and rules.all.input,
    log:
        RESULTS / "logs/publish_record/record.log",
    localrule: True
    conda:
        "envs/environment.yaml"
    params:
        python=sys.executable,
        package=f"{workflow.basedir}/workflow",
        papers=lambda wildcards: publication(),
        results=lambda wildcards: str(RESULTS),
    shell:
        "PYTHONPATH={params.package:q} {params.python:q} -m identity_effects publish"
        " {params.papers:q} --output {params.results:q} 2>&1 | tee {log:q} >&2"
