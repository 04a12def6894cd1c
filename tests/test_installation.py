"""pylid as a package, outside the checkout."""

import os
import shlex
import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT, run, score_files, script, write_files

PIP = (sys.executable, "-m", "pip", "--quiet")

# As a strict grid runs a job: no environment, no home, its own temporary folder, a memory limit.
STRICT_RUNNER = """
[ "$1" = --mem ] || exit 1
ulimit -v $((${2%G} << 20))
mkdir -p tmp/$$
exec env -i PATH=/usr/bin:/bin HOME=/dev/null TMPDIR="$PWD/tmp/$$" \\
  bash -c '. ./path.sh; exec utils/run.sh "$@"' - "$@"
"""

# Stands in for our project, whose libraries take minutes to install.
SMALL_PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "pylid"
version = "0"
optional-dependencies = { neural = ["tqdm"], test = ["pylid[neural]"] }
scripts = { pylid = "pylid:main" }
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that must be whole too."""
    folder = tmp_path_factory.mktemp("wheels")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    (path,) = folder.glob("*.whl")
    return path


def test_the_wheel_holds_each_script_once(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert [name for name in names if name.endswith("make_pitch.sh")] == [
        "pylid/recipe/steps/make_pitch.sh"
    ]


def test_an_offline_read_only_installation_runs_the_recipe(whole_machine, wheel, light, tmp_path):
    pinned = ("--constraint", ROOT / "constraints.txt")
    run(*PIP, "download", *pinned, "--dest", wheel.parent, wheel)
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    offline = ("--no-index", "--find-links", wheel.parent)
    run(*PIP, "--python", venv / "bin/python", "install", *offline, "pylid")
    bare = {"PATH": "/usr/bin:/bin"}
    run(venv / "bin/pylid", "init", "mine", cwd=tmp_path, env=bare)
    with (tmp_path / "mine/path.sh").open("a") as site:  # These change how sums are rounded.
        site.writelines(
            f"export {k}={v}\n" for k, v in os.environ.items() if k.startswith("OPENBLAS")
        )
    runner = script(tmp_path / "strict", STRICT_RUNNER)

    # The tests run as root, whom only a mount keeps from writing. There is no network either.
    mount = f'mount -o bind,ro {shlex.quote(str(venv))}{{,}} && exec "$@"'
    isolated = ("unshare", "--mount", "--net", "bash", "-c", mount, "-")
    run(*isolated, "mine/run.sh", *light[1], "--cmd", runner, cwd=tmp_path, env=bare)
    assert score_files(tmp_path / "mine") == score_files(light[0]) != {}
    assert list((tmp_path / "mine/.numba").rglob("*.nbi"))
    assert not list(venv.rglob("*.nbi"))
    errors = run("mine/run.sh", "--systems", "all", cwd=tmp_path, env=bare, ok=False).errors
    assert "with the extra [neural]" in errors


def test_a_git_url_installs_a_recipe_that_starts(corpus, tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    site = tmp_path / "site"
    run(
        *PIP, "install", "--no-deps", "--no-build-isolation", "--target", site, f"git+file://{ROOT}"
    )
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    run(site / "bin/pylid", "init", "mine", **options)
    assert (tmp_path / "mine/steps").resolve().is_relative_to(site)
    run("mine/run.sh", "--train", corpus / "train", "--stop-stage", 0, **options)
    assert len((tmp_path / "mine/data/train/utt2lang").read_text().splitlines()) == 45


def test_setting_up_never_disturbs_another_run(whole_machine, tmp_path):
    write_files(tmp_path, **{"pyproject.toml": SMALL_PROJECT})
    write_files(tmp_path / "pylid", **{"__init__.py": ""})
    (tmp_path / "utils").mkdir()
    for name in ("utils/setup_env.sh", ".python-version", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path / name)
    others = [path for path in os.get_exec_path() if not shutil.which("pylid", path=path)]
    env = os.environ | {"PATH": os.pathsep.join(others), "PYTHON": sys.executable}

    def installs(extra):
        return "Installing" in run(tmp_path / "utils/setup_env.sh", extra, env=env).errors

    with ThreadPoolExecutor() as together:
        assert sorted(together.map(installs, ["", ""])) == [False, True]
    program = tmp_path / ".venv/bin/pylid"
    written_ns = program.stat().st_mtime_ns
    assert installs("test")
    run(program.with_name("python"), "-c", "import tqdm")
    assert not installs("neural")
    assert program.stat().st_mtime_ns == written_ns
