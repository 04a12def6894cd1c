"""Steps that run side by side, and the slots that they share."""

import os
from pathlib import Path

import pytest
from support import ROOT, run, script


def recipe(tmp_path, body, slots, **options):
    head = f'set -euo pipefail\n. "{ROOT}/utils/parallel.sh"\n'
    shared = {"PYLID_SLOTS": str(slots), "PYLID_SLOTS_FILE": "slots"} if slots else {}
    tool = script(tmp_path / "recipe", head + body)
    return run(tool, cwd=tmp_path, env=os.environ | shared, **options)


@pytest.mark.parametrize("slots", [1, 2, 3])
def test_all_steps_together_fill_the_slots_and_no_more(tmp_path, slots):
    # A job waits until the slots have been full once, so a slow machine cannot hide an overlap.
    script(
        tmp_path / "job",
        f"""echo 1 >>events
        for _ in $(seq 200); do [ "$(grep -cx 1 events)" -lt {slots} ] || break; sleep 0.05; done
        sleep 0.2; echo -1 >>events""",
    )
    step = f'step() {{ "{ROOT}/utils/run.sh" --max-jobs-run 9 JOB=1:2 "$1.JOB.log" ./job; }}'
    recipe(tmp_path, f"{step}\nfor_each step a b c", slots)
    events = [int(line) for line in (tmp_path / "events").read_text().split()]
    assert len(events) == 12
    assert max(sum(events[:end]) for end in range(12)) == slots


@pytest.mark.skipif(not Path("/proc/locks").exists(), reason="needs Linux's list of locks")
def test_waiting_steps_start_in_the_order_of_the_recipe(tmp_path):
    script(
        tmp_path / "await_locks",
        """for _ in $(seq 400); do
          [ "$(grep -c "WRITE.*:$(stat -c %i slots) " /proc/locks)" -lt "$1" ] || break; sleep 0.05
        done""",
    )
    # The step that is named last holds the only slot until the others have come, last first.
    body = f"""touch slots
    step() {{
      [ "$1" -eq 0 ] || until [ -s order ]; do sleep 0.05; done
      ./await_locks "$1"
      "{ROOT}/utils/run.sh" --max-jobs-run 1 "$1.log" \\
        echo "$1" '>>order' ';' ./await_locks $(($1 ? 0 : 4))
    }}
    for_each step 3 2 1 0"""
    recipe(tmp_path, body, 2)
    assert (tmp_path / "order").read_text().split() == ["0", "3", "2", "1"]


def test_a_job_may_run_jobs_of_its_own(tmp_path):
    runner = f'"{ROOT}/utils/run.sh"'
    recipe(tmp_path, f"timeout 20 {runner} outer.log {runner} inner.log touch made", 1)
    assert (tmp_path / "made").exists()


@pytest.mark.parametrize("slots", [None, 2])
def test_messages_keep_their_order(tmp_path, slots):
    body = 'say() { sleep "$1"; echo "$1" >&2; }\nfor_each say 0.3 0.1 0'
    assert recipe(tmp_path, body, slots).errors.split() == ["0.3", "0.1", "0"]


@pytest.mark.parametrize("slots", [None, 2])
@pytest.mark.parametrize("bad", "abc")
def test_any_failure_ends_the_run_with_its_message_last(tmp_path, slots, bad):
    step = f'step() {{ echo "$1" >&2; [ "$1" != {bad} ]; touch "made.$1"; }}'
    done = recipe(tmp_path, f"{step}\nfor_each step a b c\ntouch after", slots, ok=False)
    assert done.errors.split()[: "abc".index(bad) + 1] == list("abc"[: "abc".index(bad) + 1])
    assert done.errors.split()[-1] == bad
    assert not (tmp_path / f"made.{bad}").exists()
    assert not (tmp_path / "after").exists()


@pytest.mark.parametrize(("slots", "shares"), [(8, "8 2 7 1"), (None, "8 8 8 8")])
def test_held_out_sets_share_the_jobs_only_when_side_by_side(tmp_path, slots, shares):
    for name, utterances in {"train": 5, "dev": 20, "big": 70, "tiny": 1}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "utt2spk").write_text("u s\n" * utterances)
    body = 'nj=8 cmd=x\nshow() { echo "${jobs[1]}" >&2; }\nfor_each_set show train dev big tiny'
    assert recipe(tmp_path, body, slots).errors.split() == shares.split()
