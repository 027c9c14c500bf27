"""Check the verdict on runs of known quality, or fit its levels again.

Prints each run's rating, exit status, P@1 on the test words that are not spelt like a translation, and the
accuracy that the verdict expects. Exits with 1 if a run below 5% is accepted, a run above 25% is failed, or a
planted fault is not named. Inputs and measurements are kept under OUT, the latter until the binary changes.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from pathlib import Path

from anyascii import anyascii
from pairs import read_dictionary, write_dictionary
from runs import Run, runs

USELESS, USEFUL = 0.05, 0.25
# How far the expected accuracy may be from the measured one.
TOLERANCE = 0.08

LEVELS = Path(__file__).parent.parent / "src/align/verdict/levels.json"
LEVELLED = ("structure", "lookalikes", "meaning", "dictionary")
# The P@1 on development words below which no run may reach a rating, and from which every run should.
BOUNDS = {"doubtful": (USELESS, USELESS), "good": (0.2, 0.4)}
# Where a level lies between the highest value that must stay below it and the lowest that must reach it.
# Searches that fail still maximise the structure, so its level is further from theirs.
PLACES = {"structure": 0.75, "lookalikes": 0.5, "meaning": 0.5, "dictionary": 0.5}


@dataclass
class Outcome:
    name: str
    language: str
    fault: str | None
    status: int
    rating: str
    causes: list[str]
    values: dict[str, float]
    expected: float | None
    # P@1 on words not spelt alike, and on all test words.
    dev: float
    test: float
    overall: float
    seconds: float


def alike(word: str, other: str) -> bool:
    return SequenceMatcher(None, anyascii(word).lower(), anyascii(other).lower()).ratio() >= 0.6


def unlike(gold: Path, out: Path) -> Path:
    """The part of a dictionary that spelling cannot translate."""
    if not (path := out / f"{gold.stem}.unlike.tsv").exists():
        entries = read_dictionary(gold).items()
        write_dictionary(
            path, {word: all for word, all in entries if not any(alike(word, one) for one in all)}
        )
    return path


def measure(run: Run, palama: Path, out: Path) -> Outcome:
    def accuracy(gold: Path) -> float:
        scored = subprocess.run(
            [palama, "-q", "evaluate", model, gold, "--json"], capture_output=True, check=False
        )
        # With one language on both sides, no word of the dictionary is covered.
        if run.fault == "languages" and scored.returncode:
            return 0.0
        scored.check_returncode()
        return float(json.loads(scored.stdout)["p_at_1"])

    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.plm")
        command = [str(palama), "-q", "align", *run.arguments, "-o", str(model), "--json", "--keep-failed"]
        started = os.times().children_user
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 3):
            sys.exit(f"{run.name}: {done.stderr}")
        verdict = json.loads(done.stdout)["verdict"]
        return Outcome(
            name=run.name,
            language=run.language,
            fault=run.fault,
            status=done.returncode,
            rating=verdict["rating"],
            causes=[evidence["name"] for evidence in verdict["evidence"] if evidence["name"] not in LEVELLED],
            values={evidence["name"]: evidence["value"] for evidence in verdict["evidence"]},
            expected=(verdict.get("expectation") or {}).get("overall"),
            dev=accuracy(unlike(run.dev, out)),
            test=accuracy(unlike(run.test, out)),
            overall=accuracy(run.test),
            seconds=os.times().children_user - started,
        )


def outcomes(chosen: list[Run], palama: Path, out: Path) -> list[Outcome]:
    cache = out / f"verdicts.{hashlib.sha256(palama.read_bytes()).hexdigest()[:12]}.json"
    known = json.loads(cache.read_text()) if cache.exists() else {}
    for run in chosen:
        if run.name not in known:
            known[run.name] = asdict(measure(run, palama, out))
            cache.write_text(json.dumps(known))
    return [Outcome(**known[run.name]) for run in chosen]


def report(measured: list[Outcome]) -> bool:
    print("| Run | Rating | Exit | P@1, not spelt alike | P@1 | Expected | Evidence against |")
    print("|---|---|---|---|---|---|---|")
    for run in measured:
        expected = "" if run.expected is None else f"{100 * run.expected:.0f}"
        figures = f"{run.status} | {100 * run.test:.1f} | {100 * run.overall:.1f} | {expected}"
        print(f"| {run.name} | {run.rating} | {figures} | {', '.join(run.causes)} |")
    misses = {
        "below 5% and accepted": [run.name for run in measured if run.test < USELESS and run.status == 0],
        "above 25% and failed": [run.name for run in measured if run.test > USEFUL and run.status != 0],
        "fault not named": [run.name for run in measured if run.fault and run.fault not in run.causes],
    }
    print(f"\n{len(measured)} runs, in {sum(run.seconds for run in measured):.0f} s of processor time")
    for kind, names in misses.items():
        print(f"{kind}: {', '.join(names) or 'none'}")
    if errors := [abs(run.expected - run.overall) for run in measured if run.expected is not None]:
        print(f"expected accuracy within 8 points: {sum(e <= TOLERANCE for e in errors)} of {len(errors)}")
    return not any(misses.values())


def reaching(run: Outcome, levels: dict[str, float]) -> set[str]:
    """The kinds of evidence that reach their level. Look-alikes count only with meaning."""
    reached = {name for name, level in levels.items() if run.values.get(name, -1.0) >= level}
    has_meaning = "meaning" in reached or "meaning" not in run.values
    return reached - {"meaning"} - (set() if has_meaning else {"lookalikes"})


def fit(measured: list[Outcome], rating: str) -> dict[str, float]:
    """Each level clears every run that is too poor, and stays below the runs that have no other evidence."""
    poor = [run for run in measured if run.dev < BOUNDS[rating][0]]
    sound = [run for run in measured if run.dev >= BOUNDS[rating][1]]

    def above(name: str, among: list[Outcome]) -> float:
        return max([0.0, *(run.values.get(name, 0.0) for run in among)]) + 1e-6

    least = {name: above(name, poor) for name in ("structure", "dictionary")}
    # Meaning must stop the runs that find most look-alikes, and the look-alikes' own level stops the rest.
    least["meaning"] = above("meaning", [run for run in poor if run.values.get("lookalikes", 0.0) >= 0.8])
    rest = [run for run in poor if run.values.get("meaning", 1.0) >= least["meaning"]]
    least["lookalikes"] = above("lookalikes", rest)

    levels = {}
    for name in LEVELLED:
        kind = "lookalikes" if name == "meaning" else name
        helped = [run for run in sound if kind in reaching(run, least) and name in run.values]
        relying = [run for run in helped if reaching(run, least) == {kind}]
        needed = min(run.values[name] for run in relying or helped)
        levels[name] = round(least[name] + PLACES[name] * (needed - least[name]), 3)
    return levels


def refit(measured: list[Outcome]) -> None:
    # Faulty inputs are for the evidence against to catch, except spelling, which has a level.
    usable = [run for run in measured if run.fault in (None, "spelling")]
    doubtful, good = fit(usable, "doubtful"), fit(usable, "good")
    levels = {
        name: {"doubtful": doubtful[name], "good": max(good[name], doubtful[name])} for name in LEVELLED
    }
    LEVELS.write_text(json.dumps(levels, indent=2) + "\n")
    print(f"\nwrote {LEVELS}; build again to use it\n\nWith each language left out of the fit:")
    for language in sorted({run.language for run in usable}):
        others = fit([run for run in usable if run.language != language], "doubtful")
        own = [run for run in usable if run.language == language]
        wrong = [
            run.name for run in own if (run.dev < USELESS if reaching(run, others) else run.dev > USEFUL)
        ]
        print(f"{language}: {len(own)} runs, misjudged: {', '.join(wrong) or 'none'}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the benchmark data")
    parser.add_argument("pairs", type=Path, help="the folder that pairs.py made")
    parser.add_argument("out", type=Path, help="where inputs and measurements are kept")
    parser.add_argument("--palama", type=Path, default=Path("target/release/palama"))
    parser.add_argument("--only", default="", help="only the runs whose names hold this text")
    parser.add_argument("--fit", action="store_true", help="fit the levels on the development words")
    options = parser.parse_args()
    listed = runs(options.data, options.pairs, options.out, options.palama)
    measured = outcomes([run for run in listed if options.only in run.name], options.palama, options.out)
    is_met = report(measured)
    if options.fit:
        refit(measured)
    sys.exit(not is_met)
