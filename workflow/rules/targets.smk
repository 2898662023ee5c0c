for target, jobs in plan.targets.items():

    rule:
        name:
            target
        input:
            job.files(jobs),
        localrule: True
