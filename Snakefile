include: "workflow/Snakefile"


rule reproduce:
    """Everything that the configuration asks for."""
    default_target: True
    input:
        rules.all.input,
    localrule: True


rule publish_record:
    """Replace docs/reproduction/ with the record of the full run."""
    input:
        job.files(plan.targets.get("record", [])),
    log:
        RESULTS / "logs/publish_record/record.log",
    localrule: True
    conda:
        "envs/environment.yaml"
    params:
        record=lambda wildcards, input: Path(input[0]).parent,
        scaled=study.settings.quick or any(study.settings.scale.model_dump().values()),
    shell:
        """
        [ {params.scaled} = False ] || {{ echo "Error: only the full run is published." >&2; exit 1; }}
        rm -rf docs/reproduction
        cp -Rv {params.record:q} docs/reproduction >{log:q}
        """
