stage = bridge.stage("score_trials")


rule score_trials:
    """Turn what an experiment's learners put out into ratings and measures."""
    input:
        trials=stage.reads("train_cells"),
        datasets=stage.reads("make_datasets"),
    output:
        scores=RESULTS / "{name}/scores.h5",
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
    shell:
        RUN_STAGE


stage = bridge.stage("collect_results")


rule collect_results:
    """Gather an experiment's scores and curves into tidy CSV files."""
    input:
        scores=stage.reads("score_trials"),
        trials=stage.reads("train_cells"),
        datasets=stage.reads("make_datasets"),
    output:
        description=RESULTS / "{name}/experiment.json",
        ratings=RESULTS / "{name}/ratings.csv",
        accuracy=RESULTS / "{name}/accuracy.csv",
        measures=RESULTS / "{name}/measures.csv",
        losses=RESULTS / "{name}/losses.csv",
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


stage = bridge.stage("test_experiment")


rule test_experiment:
    """Test each cell's gap, and the levels of each swept setting against each other."""
    input:
        experiment=stage.reads("collect_results"),
    output:
        tables=report(
            [RESULTS / "{name}/summary.csv", RESULTS / "{name}/tests.csv"],
            caption="../report/experiment_tables.rst",
            category=stage.category,
            subcategory="{name}",
        ),
        markdown=[RESULTS / "{name}/summary.md", RESULTS / "{name}/tests.md"],
        latex=[RESULTS / "{name}/summary.tex", RESULTS / "{name}/tests.tex"],
        findings=[RESULTS / "{name}/findings.txt", RESULTS / "{name}/findings.md"],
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


stage = bridge.stage("describe_methods")


rule describe_methods:
    """Write a methods paragraph from the settings in use."""
    input:
        experiment=stage.reads("collect_results"),
    output:
        methods=RESULTS / "{name}/methods.md",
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


stage = bridge.stage("plot_experiment")


rule plot_experiment:
    """Plot an experiment's ratings, losses and accuracy."""
    input:
        experiment=stage.reads("collect_results"),
    output:
        png=report(
            [
                RESULTS / "{name}/ratings.png",
                RESULTS / "{name}/losses.png",
                RESULTS / "{name}/accuracy.png",
                RESULTS / "{name}/accuracy_by_epoch.png",
            ],
            caption="../report/experiment_plots.rst",
            category=stage.category,
            subcategory="{name}",
        ),
        pdf=[
            RESULTS / "{name}/ratings.pdf",
            RESULTS / "{name}/losses.pdf",
            RESULTS / "{name}/accuracy.pdf",
            RESULTS / "{name}/accuracy_by_epoch.pdf",
        ],
    log:
        stage.log,
    wildcard_constraints:
        name=stage.names,
    priority: 1  # the longest of an experiment's last jobs
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
    params:
        launch=stage.launch,
    shell:
        RUN_STAGE


stage = bridge.stage("write_page")


rule write_page:
    """Put the findings, figures, tables and methods of a run on one HTML page."""
    input:
        findings=stage.reads("test_experiment"),
        plots=stage.reads("plot_experiment"),
        methods=stage.reads("describe_methods"),
        theory=stage.reads("apply_theorems"),
        claims=stage.reads("write_table"),
        figures=stage.reads("draw_figure"),
        papers=stage.reads("write_record"),
    output:
        page=RESULTS / "{name}.html",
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
