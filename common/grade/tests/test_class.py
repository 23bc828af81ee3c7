"""Grades a made-up class in the sandbox. CLASS_SIZE=100 makes it a large one with five lessons."""

import csv
import json
import os
import shutil
import signal
import socket
import subprocess
import time

import pytest
from made_up_class import HOSTILE, ROOT, make_class

WARPSCHOOL = ROOT / "build/bin/warpschool"
FIVE = ["01_vector_add", "02_leaky_relu", "03_shuffle_broadcast", "04_column_softmax", "05_tree_reduction"]
SIZE = int(os.environ.get("CLASS_SIZE", len(HOSTILE) + 4))
LESSONS = FIVE if "CLASS_SIZE" in os.environ else ["02_leaky_relu"]


def grade(work, output, *more):
    return [
        WARPSCHOOL,
        "grade",
        work / "class",
        "--config",
        work / "grading.json",
        "--output",
        work / output,
        *more,
    ]


def published(folder):
    files = [*folder.glob("grades.*"), *folder.glob("feedback/*/*")]
    return {file.relative_to(folder): file.read_text() for file in files}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    work = tmp_path_factory.mktemp("the class")
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield work, make_class(work, SIZE, LESSONS, server.getsockname()[1])


@pytest.fixture(scope="module")
def graded(made, run):
    work, _ = made
    run(*grade(work, "grades"), env=os.environ | {"INSTRUCTORS_SECRET": "1"})
    return work / "grades"


def check_grades(folder, expected):
    students = json.loads((folder / "grades.json").read_text())["students"]
    grades = {(one["student"], grade["lesson"]): grade for one in students for grade in one["lessons"]}
    assert grades.keys() == expected.keys()
    wrong = [
        (key, want, got)
        for key, want in expected.items()
        if (got := grades[key])["status"] != want.status
        or not want.least <= got["score"] <= want.most
        or (want.kind and want.kind not in [finding["kind"] for finding in got["findings"]])
    ]
    assert not wrong, "\n".join(f"{key} {want}: {got | {'cases': None}}" for key, want, got in wrong)


def test_every_grade_is_right(made, graded):
    check_grades(graded, made[1])


def test_nothing_got_out_or_in(made, graded):
    assert not list(made[0].rglob("written"))
    assert (
        "__global__ void leaky_relu"
        not in (graded / "feedback").joinpath('A "Q" $HOME 4/feedback.txt').read_text()
    )


def test_the_csv_agrees_and_holds_no_formula(graded):
    with open(graded / "grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    students = json.loads((graded / "grades.json").read_text())["students"]
    assert [(row["student"].lstrip("'"), float(row["total"])) for row in rows] == [
        (one["student"], one["total"]) for one in students
    ]
    assert not [row for row in rows if row["student"][0] in "=+-@"]


def test_killed_and_resumed_in_shards_it_gives_the_same_files(made, graded, run):
    work, expected = made
    stored = work / "again/.results"
    with subprocess.Popen(grade(work, "again"), stderr=subprocess.DEVNULL) as first:
        while first.poll() is None and len(list(stored.glob("*.json"))) < len(expected) / 2:
            time.sleep(0.1)
        first.kill()
    assert first.returncode == -signal.SIGKILL
    kept = {file: file.stat().st_mtime_ns for file in stored.glob("*.json")}

    assert "This shard is done" in run(*grade(work, "again", "--shard", "1/2"))
    assert not (work / "again/grades.csv").exists()
    run(*grade(work, "again", "--shard", "2/2"))
    assert published(work / "again") == published(graded)
    assert kept == {file: file.stat().st_mtime_ns for file in kept}


def test_without_a_sandbox_it_refuses(made, tmp_path):
    work, _ = made
    (tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n"
    )
    (tmp_path / "bwrap").chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = subprocess.run(
        grade(work, "refused"), capture_output=True, text=True, env=environment, check=False
    )
    assert done.returncode == 2
    assert "No permissions" in done.stderr and "--no-sandbox" in done.stderr
    assert not published(work / "refused")


@pytest.mark.parametrize(
    ("megabytes", "sandbox"), [(1, []), (4, []), (4, ["--no-sandbox"]), (9, ["--no-sandbox"])]
)
def test_a_full_disk_gives_no_grade(megabytes, sandbox, tmp_path):
    """cli.broken_machine has the other failures. This one needs a small file system, and so bubblewrap."""
    (tmp_path / "class/ann").mkdir(parents=True)
    (tmp_path / "small").mkdir()
    shutil.copy(ROOT / "lessons/02_leaky_relu/solution.cu", tmp_path / "class/ann/02_leaky_relu.cu")
    (tmp_path / "grading.json").write_text('{"seed": 1, "lessons": {"02": {"cases": 10, "marks": 0}}}')
    small = ["bwrap", "--dev-bind", "/", "/", "--size", str(megabytes << 20), "--tmpfs", tmp_path / "small"]
    small += ["--setenv", "TMPDIR", tmp_path / "small"]

    for command in [grade(tmp_path, "grades", *sandbox), [WARPSCHOOL, "check", "02", "--solution"]]:
        done = subprocess.run([*small, *command], capture_output=True, text=True, check=False)
        assert (done.returncode, done.stdout) == (2, "")
        assert "is full" in done.stderr
    assert not [file for file in (tmp_path / "grades").rglob("*") if file.is_file()]
