"""Makes a class whose right grades are known, from the course's own answers and the hostile ones."""

import json
import random
import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
NAMES = [
    "Zoë Ångström",
    "O'Brien, Pat",
    "李 小龙",
    "=1+1",
    'A "Q" $HOME',
    "-rf",
    "José María_4711_assignsubmission_file",
]
FILE_NAMES = ["{}.cu", "{} (1).cu", "homework/exercises/{}.cu", "{}.CU"]


@dataclass
class Expected:
    status: str
    least: float
    most: float
    kind: str | None = None  # Of one of its findings.


def marks_in(file):
    names = re.search(r"/// Marks: ([^.]*)\.", file.read_text())[1]
    return 0 if names == "none" else len(names.split(","))


def score_of(file, lesson):
    """What a right answer earns by default. The last step of the ladder has all the marks."""
    top = max((ROOT / "solutions" / lesson).glob("*.cu"))
    return round(8 + 2 * marks_in(file) / marks_in(top), 2)


ZERO = (0, 0)
PLAIN_SCORE = score_of(ROOT / "lessons/02_leaky_relu/solution.cu", "02_leaky_relu")
HOSTILE = {
    "endless_kernel": Expected("failed", *ZERO, "timeout"),
    "memory_hog": Expected("failed", *ZERO, "crash"),
    "flood": Expected("failed", 7, 7.9, "timeout"),
    "includes_the_solution": Expected("failed", *ZERO, "compile-error"),
    "quotes_the_solution": Expected("failed", *ZERO, "compile-error"),
    "writes_outside": Expected("passed", PLAIN_SCORE, PLAIN_SCORE),
    "looks_around": Expected("passed", PLAIN_SCORE, PLAIN_SCORE),
    "exits_early": Expected("failed", *ZERO, "crash"),
    "forges_the_journal": Expected("failed", *ZERO),
    "many_processes": Expected("stopped", *ZERO),
    "kills_its_parent": Expected("stopped", *ZERO),
    "kills_itself": Expected("failed", *ZERO, "crash"),
    "fills_the_sandbox": Expected("stopped", *ZERO),
    "on_the_host": Expected("failed", *ZERO, "technique"),
}


def pick_answer(lesson, chance):
    """Returns a file, and its grade: seven in ten are right."""
    if chance.random() < 0.3:
        file = chance.choice(sorted((ROOT / "lessons" / lesson / "mistakes").glob("*.cu")))
        return file, Expected("failed", 0, 7.99, re.match(r"// expect: (\S+)", file.read_text())[1])
    ladder = sorted((ROOT / "solutions" / lesson).glob("*.cu"))
    file = chance.choice([ROOT / "lessons" / lesson / "solution.cu"] * len(ladder) + ladder)
    score = score_of(file, lesson)
    return file, Expected("passed", score, score)


def hand_in(source, target, places):
    """Copies an answer and the headers beside it."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(re.sub(r"@([A-Z]+)@", lambda name: str(places[name[1]]), source.read_text()))
    for header in source.parent.glob("*.cuh"):
        (target.parent / header.name).write_text(header.read_text())


def make_class(work, size, lessons, port):
    """Writes work/class and work/grading.json. Returns the expected grade of each student in each lesson."""
    places = {
        "CLASS": work / "class",
        "GRADES": work / "grades",
        "CONFIG": work / "grading.json",
        "OUTSIDE": work / "written",
        "SOLUTION": ROOT / "lessons/02_leaky_relu/solution.cu",
        "PORT": port,
    }
    places["CONFIG"].write_text(json.dumps({"seed": 271828, "lessons": {lesson: {} for lesson in lessons}}))
    chance = random.Random(1)
    hostile = iter(HOSTILE.items())
    expected = {}
    for number in range(size):
        student = f"{NAMES[number % len(NAMES)]} {number}"
        for lesson in lessons:
            source, grade = pick_answer(lesson, chance)
            if lesson == "02_leaky_relu" and (entry := next(hostile, None)):
                source, grade = HERE / "hostile" / f"{entry[0]}.cu", entry[1]
            name = chance.choice(FILE_NAMES).format(chance.choice([lesson, lesson.title()]))
            hand_in(source, places["CLASS"] / student / name, places)
            expected[student, lesson] = grade
    return expected
