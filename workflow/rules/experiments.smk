rule collect_results:
    """Gather an experiment's trials into tidy CSV files."""
    input:
        plan.upstream("collect_results"),
        assignment=plan.assignment("collect_results"),
    output:
        plan.outputs("collect_results"),
    log:
        plan.log("collect_results"),
    wildcard_constraints:
        name=plan.names("collect_results"),
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=plan.minutes("collect_results"),
    params:
        launcher=plan.launcher,
        settings=plan.settings("collect_results"),
        code=plan.about("collect_results", "code"),
    shell:
        LAUNCH


rule test_experiment:
    """Test each cell's gap, and the levels of each swept setting against each other."""
    input:
        plan.upstream("test_experiment"),
        assignment=plan.assignment("test_experiment"),
    output:
        report(
            plan.outputs("test_experiment", ".csv"),
            caption="../report/experiment_tables.rst",
            category=plan.about("test_experiment", "category"),
            subcategory="{name}",
        ),
        plan.outputs("test_experiment", ".md", ".tex", ".txt"),
    log:
        plan.log("test_experiment"),
    wildcard_constraints:
        name=plan.names("test_experiment"),
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=plan.minutes("test_experiment"),
    params:
        launcher=plan.launcher,
        settings=plan.settings("test_experiment"),
        code=plan.about("test_experiment", "code"),
    shell:
        LAUNCH


rule describe_methods:
    """Write a methods paragraph from the settings in use."""
    input:
        plan.upstream("describe_methods"),
        assignment=plan.assignment("describe_methods"),
    output:
        plan.outputs("describe_methods"),
    log:
        plan.log("describe_methods"),
    wildcard_constraints:
        name=plan.names("describe_methods"),
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=plan.minutes("describe_methods"),
    params:
        launcher=plan.launcher,
        settings=plan.settings("describe_methods"),
        code=plan.about("describe_methods", "code"),
    shell:
        LAUNCH


rule plot_experiment:
    """Plot an experiment's ratings, losses and accuracy."""
    input:
        plan.upstream("plot_experiment"),
        assignment=plan.assignment("plot_experiment"),
    output:
        report(
            plan.outputs("plot_experiment", ".png"),
            caption="../report/experiment_plots.rst",
            category=plan.about("plot_experiment", "category"),
            subcategory="{name}",
        ),
        plan.outputs("plot_experiment", ".pdf"),
    log:
        plan.log("plot_experiment"),
    wildcard_constraints:
        name=plan.names("plot_experiment"),
    localrule: True
    conda:
        "../../envs/environment.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=plan.minutes("plot_experiment"),
    params:
        launcher=plan.launcher,
        settings=plan.settings("plot_experiment"),
        code=plan.about("plot_experiment", "code"),
    shell:
        LAUNCH
