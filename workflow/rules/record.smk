stage = bridge.stage("take_from_record")


rule take_from_record:
    """Bring the record's copy of the CNN's encodings or history, or of the theory's checks."""
    output:
        file=RESULTS / "datasets/record/{name}.h5",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    priority: 90
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
    params:
        launch=stage.launch,
    shell:
        RUN_STAGE


stage = bridge.stage("export_accuracy")


rule export_accuracy:
    """Gather every accuracy of a paper's experiments for the record."""
    input:
        experiments=stage.reads("collect_results"),
    output:
        accuracy=RESULTS / "record/{name}_accuracy.csv",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
    params:
        launch=stage.launch,
    shell:
        RUN_STAGE


stage = bridge.stage("write_record")


rule write_record:
    """Gather the papers' figures, tables and verdicts into one small folder."""
    input:
        experiments=stage.reads("collect_results"),
        figures=stage.reads("draw_figure"),
        tables=stage.reads("write_table"),
        accuracies=stage.reads("export_accuracy"),
    output:
        page=RESULTS / "{name}/README.md",
        stages=RESULTS / "{name}/stages.csv",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
    params:
        launch=stage.launch,
    shell:
        RUN_STAGE
