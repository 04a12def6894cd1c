import re
import sys

import pytest
from support import PYLID, ROOT, pylid, run, script

from pylid import PylidError
from pylid.cli.main import PROGRAMS
from pylid.jobs.step import Step

RUNNER = ROOT / "utils/run.sh"


def test_jobs_logs_and_quoting_follow_run_pl(tmp_path):
    words = ["echo", "a  JOB", 'say "b"', "", "$((JOB+1))", "|", "tr", "a", "A", ">", "out.JOB"]
    run(RUNNER, "--mem", "4G", "-pe", "smp", "2", "JOB=2:3", "log/x.JOB.log", *words, cwd=tmp_path)
    assert (tmp_path / "out.3").read_text() == 'A  3 sAy "b"  4\n'
    assert re.fullmatch(
        r"""# echo "a  2" 'say "b"' "" \$\(\(2\+1\)\) \| tr a A > out.2\n# Started at .*\n#\n"""
        r"# Used 0.\d\d CPU s and \d+ MB\n"
        r"# Accounting: time=\d+ threads=1\n# Ended \(code 0\) at .*, elapsed time \d+ seconds\n",
        (tmp_path / "log/x.2.log").read_text(),
    )


def test_a_failure_waits_for_the_rest_and_names_the_log(tmp_path):
    job = script(
        tmp_path / "job", 'if [ "$1" = 1 ]; then echo bad news; exit 5; fi; touch "done.$1"'
    )
    done = run(RUNNER, "JOB=1:3", "JOB.log", job, "JOB", cwd=tmp_path, ok=False)
    assert done.returncode == 1
    assert "1 / 3 failed, log is in *.log\n  1.log: bad news" in done.errors
    assert "(code 5)" in (tmp_path / "1.log").read_text()
    assert (tmp_path / "done.3").exists()
    run(RUNNER, "killed.log", "kill", "-9", "$$", cwd=tmp_path, ok=False)


def test_max_jobs_run(tmp_path):
    job = script(tmp_path / "job", "mkdir busy && sleep 0.1 && rmdir busy")
    run(RUNNER, "--max-jobs-run", "1", "JOB=1:3", "JOB.log", job, cwd=tmp_path)
    run(
        RUNNER, "--max-jobs-run", "3", "JOB=1:3", "JOB.log", "mkdir", "busy", cwd=tmp_path, ok=False
    )


@pytest.mark.parametrize(
    "words", ["JOB=0:2 JOB.log true", "JOB=1:2 a.log true", "JOB=1:x a true", "a.log"]
)
def test_bad_requests(tmp_path, words):
    run(RUNNER, *words.split(), cwd=tmp_path, ok=False)
    assert not list(tmp_path.iterdir())


def test_shell_options(tmp_path):
    body = f'a_b=1 flag=false c=x\n. "{ROOT}/utils/parse_options.sh"\necho "$a_b|$flag|$c|$*"'
    tool = script(tmp_path / "tool", body)
    (tmp_path / "conf").write_bytes(b'\xef\xbb\xbf# note\r\na_b=2\r\n\r\nc="y $(z)" # why')
    done = run(
        tool, "--a-b", "$(id)", "--config", "conf", "--flag", "true", "p", "--c", cwd=tmp_path
    )
    assert done.text == "$(id)|true|y $(z)|p --c\n"
    (tmp_path / "conf").write_text("\nab=1\n")
    for words, message in [
        ("--config conf", "conf:2: ab: there is no such option"),
        ("--flag 1", "true or false"),
        ("--c=1", "two words"),
        ("--c", "a value must follow"),
    ]:
        assert message in run(tool, *words.split(), cwd=tmp_path, ok=False).errors


def test_any_text_reaches_a_job_unchanged(tmp_path):
    body = f'. "{ROOT}/utils/step.sh"\nstaging=.\nrun_jobs 1G x printf "%s\\n" "$@"'
    words = ["a;b $(touch c)", 'it\'s "so"', "back\\slash\t`x`", "", "é*", "|"]
    run(script(tmp_path / "step", body), *words, cwd=tmp_path)
    assert (tmp_path / "log/x.log").read_text().splitlines()[3:-3] == words


def test_a_step_is_redone_only_when_something_changed(tmp_path):
    source, step = tmp_path / "in.txt", Step(tmp_path / "out")

    def make(setting):
        if needed := step.begin([source], [setting]):
            (step.staging / "a.scp").write_text(f"k {step.staging}/a.ark:2\n")
            step.finish()
        return needed

    source.write_text("1")
    assert [make("a"), make("a"), make("b")] == [True, False, True]
    assert (step.output / "a.scp").read_text() == f"k {step.output}/a.ark:2\n"
    assert "other settings" in step.why_stale([source], ["a"])
    source.write_text("2")
    assert "in.txt" in step.why_stale([source], ["b"])
    assert make("b")
    assert step.why_stale([source], ["b"]) is None
    (step.output / "a.scp").unlink()
    assert make("b")
    step.begin([source], ["never finished"])
    assert not make("b")


def test_a_step_never_replaces_what_it_did_not_make(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/mine").touch()
    with pytest.raises(PylidError, match="not made by pylid"):
        Step(tmp_path / "out").begin([], [])
    with pytest.raises(PylidError, match="inside the input"):
        Step(tmp_path / "out/new").begin([tmp_path / "out"], [])


def test_the_lock_lasts_as_long_as_the_shell(tmp_path):
    take = f'exec 9>>lock; "{PYLID}" step --lock=9 lock here'
    done = run("bash", "-c", f"{take} && bash -c '{take}'", cwd=tmp_path, ok=False)
    assert "another run is working in here" in done.errors
    run("bash", "-c", take, cwd=tmp_path)


@pytest.mark.parametrize("program", PROGRAMS)
def test_help_has_an_example(program):
    assert re.search(f"Example: .*pylid {program} ", pylid(program, "--help").text)


def test_per_utterance_programs_import_nothing_slow():
    def imported(pattern):
        names = [name.replace("-", "_") for name in PROGRAMS if re.match(pattern, name)]
        code = (
            f"import sys, {', '.join(f'pylid.cli.{name}' for name in names)}; print(*sys.modules)"
        )
        return set(run(sys.executable, "-c", code).text.split())

    assert not {"scipy.signal", "sklearn", "matplotlib", "torch"} & imported(
        "compute|find|score|decode|identify"
    )
    assert "numba" not in imported("select|compute-tokens|train-quantiser|collect|fuse|evaluate")
    assert "numpy" not in imported("step|run-jobs|split-jobs|check-skipped")
