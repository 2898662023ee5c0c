"""The workflow as a module, under conda, and as an installed package."""

import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import grimp
import pytest
import yaml

from identity_effects.core.extras import EXTRAS
from project import ROOT, copy_project, run
from tiny_project import LETTERS, PICTURES, jobs, write_study


def execute(*command, cwd):
    done = subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def write_host(project, alpha, extra=""):
    (project.root / "host.smk").write_text(
        "import yaml\n"
        "module identity:\n"
        '    snakefile: "workflow/Snakefile"\n'
        f'    config: yaml.safe_load(open("study.yaml")) | {{"statistics": {{"alpha": {alpha}}}}}\n'
        f"    {extra}\n"
        "use rule * from identity as identity_*\n"
        "rule count_tests:\n"
        "    default_target: True\n"
        '    input: "results/letters/tests.csv"\n'
        '    output: "count.txt"\n'
        '    shell: "wc -l <{input} >{output}"\n'
    )
    return ["--snakefile", "host.smk", "--workflow-profile", "none", "--cores", "1"]


@pytest.mark.slow
def test_as_a_module_it_reruns_only_what_is_stale(project):
    output = run("snakemake", *write_host(project, alpha=0.01), cwd=project.root)
    assert jobs(output) == ["identity_test_experiment letters"]
    assert int(project.text("count.txt")) == project.text("results/letters/tests.csv").count("\n")
    assert "Nothing to be done" in run("snakemake", *write_host(project, 0.01), cwd=project.root)


def test_a_modules_prefix_is_refused(fresh):
    arguments = write_host(fresh, 0.05, 'prefix: "elsewhere"')
    assert "takes no prefix" in run("snakemake", *arguments, cwd=fresh.root, succeeds=False)


@pytest.mark.integration
def test_it_meets_the_catalogs_rules(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)  # for shfmt
    project = copy_project(tmp_path)
    assert "in a good condition" in run(
        "snakemake", "--lint", "-s", "workflow/Snakefile", cwd=project
    )
    run("snakefmt", "--check", "Snakefile", "workflow", cwd=ROOT)
    assert not (project / "results").exists()
    assert (ROOT / "config" / "README.md").is_file()
    usage = yaml.safe_load((ROOT / ".snakemake-workflow-catalog.yml").read_text())["usage"]
    assert usage["software-stack-deployment"]["conda"]


@pytest.mark.slow
def test_a_report_can_be_made(project):
    project.run("--report", "report.html")
    assert "ratings.png" in project.text("report.html")


def conda_pins():
    environment = yaml.safe_load((ROOT / "envs" / "environment.yaml").read_text())
    return environment["dependencies"][-1]["pip"]


def test_the_conda_environment_has_the_pinned_versions():
    lines = (ROOT / "envs" / "requirements.txt").read_text().splitlines()
    for_python_3_11 = [line.split()[0] for line in lines if line and ">= '3.12'" not in line]
    assert set(conda_pins()) <= set(for_python_3_11)


def test_the_conda_environment_has_all_that_a_job_imports():
    found_by_name = ("stages", "tasks", "encodings", "learners", "papers", "reporting")
    graph = grimp.build_graph(
        "identity_effects",
        include_external_packages=True,
        exclude_type_checking_imports=True,
        cache_dir=None,
    )
    modules = graph.find_upstream_modules("identity_effects.engine.launch")
    for folder in found_by_name:
        modules |= graph.find_upstream_modules(f"identity_effects.{folder}", as_package=True)
    imported = {name.partition(".")[0] for name in modules}
    distributions = metadata.packages_distributions()
    third_party = imported - {*sys.stdlib_module_names, "identity_effects", *EXTRAS["pretrained"]}
    needed = {distributions[name][0].lower().replace("_", "-") for name in third_party}
    assert {"tensorflow", "psutil"} <= needed <= {pin.partition("==")[0] for pin in conda_pins()}


@pytest.fixture
def lazy_bytecode(monkeypatch):
    """A new environment's modules are compiled once, and only those that a job imports."""
    monkeypatch.setenv("PIP_COMPILE", "false")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda on PATH")
def test_conda_gives_the_same_ratings(fresh, finished, lazy_bytecode):
    output = fresh.run("--sdm", "conda", "--printshellcmds")
    assert "Activating conda environment" in output and f"{sys.executable} -P" not in output
    for ratings in (LETTERS, PICTURES):
        assert fresh.text(ratings) == finished.text(ratings)
    assert fresh.stale() == []


@pytest.fixture
def repository(tmp_path):
    """A Git repository of the files as they are now."""
    folder = copy_project(tmp_path / "repository")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "record", folder / "record")
    execute("git", "init", cwd=folder)
    execute("git", "add", ".", cwd=folder)
    execute("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test", cwd=folder)
    return folder


def wheel_from_sdist(repository):
    run("build", cwd=repository)
    return next((repository / "dist").glob("*.whl"))


def git_address(repository):
    return f"git+{repository.as_uri()}"


def installed_files(environment):
    files = (path for path in environment.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.is_file() and path.stat().st_mtime_ns for path in files}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Shared for the dependencies' sake. Each test installs this package anew."""
    folder = tmp_path_factory.mktemp("environment")
    run("venv", folder, cwd=folder)
    if uv := shutil.which("uv"):  # much faster, and pip is still the one to install this package
        execute(uv, "pip", "install", "-p", folder, "-r", "pyproject.toml", cwd=ROOT)
    return folder


def assert_installed_whole(repository, environment):
    [package] = environment.glob("lib/*/site-packages/identity_effects")
    for name in execute("git", "ls-files", cwd=repository).splitlines():
        if re.match(r"Snakefile|config/|envs/|profiles/|record/|workflow/", name):
            inside = name.removeprefix("workflow/identity_effects/")
            copy = package / inside if inside != name else package / "_project" / name
            assert copy.read_bytes() == (repository / name).read_bytes(), name
            assert os.access(copy, os.X_OK) or not name.endswith(".sh"), name


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel_from_sdist, git_address])
def test_an_installed_package_runs_from_an_empty_folder(
    source, repository, environment, finished, tmp_path, lazy_bytecode
):
    """QUICK_TARGETS, such as "figure_1 figure_5", narrows the quick reproduction."""
    python, command = environment / "bin" / "python", environment / "bin" / "identity-effects"
    execute(python, "-m", "pip", "uninstall", "--yes", "identity-effects", cwd=tmp_path)
    execute(python, "-m", "pip", "install", source(repository), cwd=tmp_path)
    assert_installed_whole(repository, environment)
    shutil.rmtree(repository)
    before = installed_files(environment)

    (folder := tmp_path / "empty").mkdir()
    is_finished = False
    if source is wheel_from_sdist:  # once will do, as both sources install the same bytes
        targets = os.environ.get("QUICK_TARGETS", "").split()
        execute(command, "reproduce", "--quick", *targets, cwd=folder)
        assert list(folder.glob("results/quick/figures/*.pdf"))
        is_finished = not targets
    rest = execute(command, "reproduce", "--quick", "--dry-run", cwd=folder)
    assert bool(jobs(rest)) != is_finished
    execute(command, "reproduce", "figure_7", "--from-record", cwd=folder)
    assert list(folder.glob("results/figures/fig07*.pdf")) and not list(folder.glob("results/cnn"))

    write_study(folder)
    execute(command, "run", "study.yaml", "--output", "out", cwd=folder)
    for ratings in (LETTERS, PICTURES):
        deployed = folder / "out" / Path(ratings).relative_to("results")
        assert deployed.read_text() == finished.text(ratings)
    assert installed_files(environment) == before
