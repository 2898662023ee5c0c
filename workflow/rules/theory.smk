stage = bridge.stage("apply_theorems")


rule apply_theorems:
    """Say which theorem covers each cell of an experiment."""
    input:
        experiment=stage.reads("collect_results"),
        datasets=stage.reads("make_datasets"),
    output:
        csv=report(
            RESULTS / "{name}/theory.csv",
            caption="../report/product.rst",
            category=stage.category,
            subcategory="{name}",
        ),
        markdown=RESULTS / "{name}/theory.md",
        latex=RESULTS / "{name}/theory.tex",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
    params:
        launch=stage.launch,
        caption=stage.caption,
    shell:
        RUN_STAGE


stage = bridge.stage("check_theorems")


rule check_theorems:
    """Check the theorems on convex models, and by coupled runs of the trainer."""
    output:
        checks=RESULTS / "tables/{name}.h5",
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=stage.mem_mb,
        runtime=stage.runtime,
    params:
        launch=stage.launch,
    shell:
        RUN_STAGE
