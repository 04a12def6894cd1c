"""Kills, Ctrl-C, a full disk and a second run lose nothing, and change no result."""

import json
import os
import random
import signal
import subprocess
import time

import pytest
from support import RECIPE, recipe, run, score_files

from pylid.files import STAMP
from pylid.jobs.step import Step

KILLS = 30


def start(work, options):
    command = [RECIPE / "run.sh", "--work", work, *map(str, options)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)


def ends_a_step(line):
    return ": made " in line or line.endswith("is up to date\n")


def wait_until_gone(process):
    process.wait(60)
    deadline_s = time.monotonic() + 10
    while live := [
        line
        for line in run("ps", "-e", "-o", "pgid=,stat=").text.splitlines()
        if line.split()[0] == str(process.pid) and "Z" not in line
    ]:
        assert time.monotonic() < deadline_s, live
        time.sleep(0.02)


def assert_all_outputs_are_whole(work):
    for stamp in work.rglob(STAMP):
        if not stamp.parent.name.startswith("."):
            assert (
                Step._describe_outputs(stamp.parent).items()
                <= json.loads(stamp.read_text()).items()
            )


def test_thirty_kills_at_random_moments(light, tmp_path):
    undisturbed, options = light
    chance, kills, finished, steps_done = random.Random(0), 0, 0, 0
    while kills < KILLS or steps_done:
        work = tmp_path / str(finished)
        process = start(work, options)
        # The moment is counted from where the last run got to, so that the kills meet every stage.
        passed = 0
        while passed < steps_done and (line := process.stderr.readline()):
            passed += ends_a_step(line)
        try:
            status = process.wait(chance.uniform(0, 1) ** 2 * 2 if kills < KILLS else None)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            wait_until_gone(process)
            kills, steps_done = kills + 1, passed + sum(map(ends_a_step, process.stderr))
            assert_all_outputs_are_whole(work)
        else:
            assert status == 0, process.stderr.read()
            assert score_files(work) == score_files(undisturbed) != {}
            finished, steps_done = finished + 1, 0
    assert finished


def test_a_second_run_is_refused_and_ctrl_c_leaves_no_child(light, tmp_path):
    slow = (*light[1], "--cmd", f"utils/run.sh {tmp_path}/waiting.log sleep 300 ; :")
    process = start(tmp_path, slow)
    while not (tmp_path / "waiting.log").exists():
        assert process.poll() is None
        time.sleep(0.05)
    assert "another run is working in" in recipe(tmp_path, *light[1], ok=False).errors
    os.killpg(process.pid, signal.SIGINT)
    wait_until_gone(process)
    assert process.returncode != 0
    assert "Traceback" not in process.stderr.read()


@pytest.mark.parametrize("kilobytes", [2, 50])
def test_a_full_disk_keeps_the_last_good_output(light, tmp_path, kilobytes):
    step = (RECIPE / "steps/make_pitch.sh", light[0] / "data/test", tmp_path / "pitch")
    run(*step)
    before = {path: path.read_bytes() for path in (tmp_path / "pitch").glob("*.*")}
    limited = ("bash", "-c", f'ulimit -f {kilobytes}; exec "$@"', "-")
    assert "too large" in run(*limited, step[0], "--max-f0", 400, *step[1:], ok=False).errors
    assert {path: path.read_bytes() for path in before} == before
    assert "up to date" in run(*step).errors
