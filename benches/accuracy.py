"""Score `align` on the test words of every pair that pairs.py made.

For each job it prints P@1 by the default retrieval and by CSLS, the mean gap between confidence and accuracy
over tenths of the test words, and the accuracy that the verdict expects, all in %.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from pairs import Pair, read_dictionary

# Each job's options, and whether it gets the training dictionary.
JOBS: dict[str, tuple[list[str], bool]] = {
    "auto": ([], False),
    "dictionary": ([], True),
    "fixed": (["--fix-target", "--no-self-learning"], True),
    "vecmap": (["--method", "vecmap", "--no-self-learning"], True),
    "structure-only": (["--structure-only"], False),
}


def measure(palama: Path, folder: Path, pair: Pair, job: str, scratch: Path) -> str:
    def run(*arguments: str | Path, words: str = "") -> str:
        done = subprocess.run(
            [palama, "-q", *arguments], input=words, capture_output=True, text=True, check=False
        )
        if done.returncode not in (0, 3):
            raise RuntimeError(done.stderr)
        return done.stdout

    model, errors, test = scratch / "model.plm", scratch / "errors.tsv", folder / pair["test"]
    options, is_seeded = JOBS[job]
    seeds = ["--dictionary", str(folder / pair.get("full_train", pair["train"]))] if is_seeded else []
    sides = [folder / pair["source"], folder / pair["target"]]
    verdict = json.loads(run("align", *sides, *options, *seeds, "-o", model, "--json", "--keep-failed"))[
        "verdict"
    ]
    default = json.loads(run("evaluate", model, test, "--json", "--errors", errors))["p_at_1"]
    csls = json.loads(run("evaluate", model, test, "--json", "--retrieval", "csls"))["p_at_1"]

    wrong = {word.lower() for word in read_dictionary(errors)}
    answers = [
        line.split("\t")
        for line in run("translate", model, words="\n".join(read_dictionary(test))).splitlines()
    ]
    scored = np.array(sorted((float(score), word.lower() not in wrong) for word, _, score in answers))
    gap = np.mean([abs(np.subtract(*tenth.mean(axis=0))) for tenth in np.array_split(scored, 10)])
    expected = (verdict.get("expectation") or {}).get("overall", np.nan)
    figures = " | ".join(f"{100 * figure:.1f}" for figure in (default, csls, gap, expected))
    return f"| {pair['name']} | {job} | {figures} | {verdict['rating']} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path, help="the folder that pairs.py makes")
    parser.add_argument("--only", nargs="+", help="the names of some pairs")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--palama", type=Path, default=Path("target/release/palama"))
    arguments = parser.parse_args()
    print("| Pair | Job | P@1 | By CSLS | Gap | Expected | Verdict |")
    with tempfile.TemporaryDirectory() as scratch:
        for pair in json.loads((arguments.pairs / "pairs.json").read_text()):
            for job in arguments.jobs if pair["name"] in (arguments.only or [pair["name"]]) else ():
                print(measure(arguments.palama, arguments.pairs, pair, job, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
