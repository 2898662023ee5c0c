rule write_record:
    """Gather every figure, table and verdict of the run into one small folder."""
    input:
        experiments=job.reads("collect_results"),
        figures=job.reads("draw_figure"),
        tables=job.reads("write_table"),
        checks=job.reads("check_theorems"),
    output:
        page=RESULTS / "{name}/README.md",
        ratings=RESULTS / "{name}/ratings.csv",
        accuracy=RESULTS / "{name}/dr_accuracy.csv",
        stages=RESULTS / "{name}/stages.csv",
    localrule: True
    resources:
        mem_mb=500,
    params:
        seed=job.setting("seed"),
        note=job.setting("note"),
    shell:
        RUN_STAGE
