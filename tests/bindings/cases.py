"""Answers the cases on standard input through the Python package; cases.sh describes them."""

import json
import sys
from pathlib import Path
from typing import Any

import palama


def lines(path: str) -> list[str]:
    return Path(path).read_text(encoding="utf-8").splitlines()


def show(word: str, matches: list[palama.Match]) -> None:
    for match in matches:
        print(f"{word}\t{match.word}\t{match.score:.4f}")


def use(model: palama.Alignment, dictionary: palama.Lexicon, case: list[Any]) -> None:
    match case:
        case ["translate", side, retrieval, k, word]:
            show(word, model.translate([word], int(k), reverse=side == "target", retrieval=retrieval)[0])
        case ["evaluate", side, retrieval]:
            scores = model.evaluate(dictionary, reverse=side == "target", retrieval=retrieval)
            print(
                *(f"{scores[key]:.6f}" for key in ("p_at_1", "p_at_5", "p_at_10", "mrr", "coverage")),
                sep="\t",
            )
        case ["origin", word]:
            print(model.translate(word)[0].origin)
        case ["through", second, word]:
            show(word, model.translate(word, 2, through=palama.Alignment.open(second)))
        case ["entry", word]:
            [entry] = model.entries([word])
            assert entry and entry.translations[0].example
            best, quoted = entry.translations[0], entry.translations[0].example.source
            print(entry.headword, entry.forms[0].word, best.headword, best.pos or "", quoted, sep="\t")
        case ["lexicon", top, output]:
            model.lexicon(top=int(top)).save(output)
        case ["export", best, output]:
            model.export(output, best=int(best))
        case ["pages", report, review]:
            model.write_report(report)
            model.write_review(review, questions=20)
        case ["mine", source, target]:
            for pair in palama.mine(lines(source), lines(target), model=model):
                print(f"{pair.score:.4f}\t{pair.source + 1}\t{pair.target + 1}")
        case ["links", source, target]:
            for links in palama.align_words(lines(source), lines(target), model=model):
                print(*(f"{own}-{other}" for own, other in links))
        case _:
            raise ValueError(case)


def main() -> None:
    case: list[Any]
    for case in (line.rstrip("\n").split("\t") for line in sys.stdin):
        match case:
            case ["open", source, target, pairs]:
                spaces = {"source": palama.Space.open(source), "target": palama.Space.open(target)}
                dictionary = palama.Lexicon.open(pairs)
            case ["align", method, seed, effort, source_steps, target_steps]:
                model = palama.align(
                    spaces["source"],
                    spaces["target"],
                    dictionary=dictionary,
                    method=method,
                    seed=int(seed),
                    effort="quick" if effort == "quick" else "published",
                    source_steps=source_steps,
                    target_steps=target_steps,
                    self_learning=False,
                    keep_failed=True,
                )
                print(json.dumps(model.report))
            case ["learn", source, target]:
                model = palama.learn(
                    source_sentences=lines(source), target_sentences=lines(target), threads=1
                )
                print(model.rating)
            case ["revise", decisions]:
                model = model.revise(decisions)
            case ["neighbors", side, k, word]:
                show(word, spaces[side].neighbors(word, int(k)))
            case ["clean", text, output]:
                palama.clean(text, output, script="latin")
            case ["train", corpus, output]:
                palama.train(corpus, dimension=16, min_count=1, threads=1).save(output)
            case ["process", steps, output]:
                palama.Transform.fit(spaces["source"], steps).save(output)
            case _:
                use(model, dictionary, case)


if __name__ == "__main__":
    main()
