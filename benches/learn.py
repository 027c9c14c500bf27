"""Score `learn` on the benchmark texts, with what its stages add.

    python benches/learn.py target/release/palama DATA OUT [SET...]

For each set: `train` and `align` alone; `learn` with those vectors, which leaves out training together; and `learn`.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path

from pairs import read_dictionary

from links import read_lines

SETS = {"news": "news-ft-en-si", "articles": "articles-en-si", "halves": "halves-en-fr"}


def texts(name: str, data: Path, out: Path) -> list[Path]:
    if name != "halves":
        return [data / f"corpora/{name}.{language}.txt.gz" for language in ("en", "si")]
    paths = [out / "halves.en.txt", out / "halves.fr.txt"]
    for path, language, part in zip(paths, ("en", "fr"), (slice(25000), slice(-25000, None))):
        path.write_text("\n".join(read_lines(data / f"corpora/europarl.{language}.txt.gz")[part]) + "\n")
    return paths


def score(palama: Path, model: Path, test: Path) -> str:
    """P@1 and the mean confidence in the first translation, in %. A word with no answer counts as 0 in both."""
    words = list(read_dictionary(test))
    scored = json.loads(subprocess.check_output([palama, "-q", "evaluate", model, test, "--json"]))
    command: list[Path | str] = [palama, "-q", "translate", model, "-k", "1"]
    lines = subprocess.run(
        command, input="\n".join(words), capture_output=True, text=True, check=False
    ).stdout
    confidence = sum(float(line.split("\t")[2]) for line in lines.splitlines()) / len(words)
    return f"{100 * scored['p_at_1_all']:.1f} ({100 * confidence:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("palama", "data", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    arguments = parser.parse_args()
    palama, out = arguments.palama, arguments.out
    out.mkdir(parents=True, exist_ok=True)

    def make(output: Path, *command: Path | str) -> Path:
        if not output.exists():
            subprocess.run([palama, "-q", *command, "-o", output], check=True)
        return output

    print("| Set | `train`, `align` | With links and contexts | `learn` | Seconds |")
    for name in arguments.sets:
        source, target = texts(name, arguments.data, out)
        vectors = [
            make(out / f"{name}.{side}.plm", "train", make(out / f"{name}.{side}.clean", "clean", text))
            for side, text in (("source", source), ("target", target))
        ]
        aligned = make(out / f"{name}.aligned.plm", "align", *vectors)
        ranked = make(out / f"{name}.ranked.plm", "learn", *vectors, "--source", source, "--target", target)
        started = time.monotonic()
        models = [aligned, ranked, make(out / f"{name}.plm", "learn", source, target)]
        seconds, test = time.monotonic() - started, arguments.data / f"dictionaries/{SETS[name]}.test.tsv"
        print(f"| {name} | {' | '.join(score(palama, model, test) for model in models)} | {seconds:.0f} |")


if __name__ == "__main__":
    main()
