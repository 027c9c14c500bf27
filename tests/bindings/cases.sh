#!/usr/bin/env bash
# Answers the cases on standard input through the command line. The other cases.* programs and Cases.java
# print the same through their own interface. All run in the folder that holds the files.
#
#   open SOURCE TARGET DICTIONARY        for the cases below it
#   align METHOD SEED EFFORT STEPS STEPS fits the dictionary, and prints the report; a comma is no steps
#   translate SIDE RETRIEVAL K WORD      with the latest alignment
#   evaluate SIDE RETRIEVAL              on the dictionary
#   neighbors SIDE K WORD                in the original vectors
#   process STEPS OUT                    saves the steps, as fitted to the source
#   clean TEXT OUT, train CORPUS OUT     from text to vectors
#   learn SOURCE TARGET                  from parallel text, and prints the rating
#   revise DECISIONS                     replaces the latest model
#   origin WORD                          of its best translation
#   entry WORD                           its headword, first form, best translation, part of speech and example
#   through MODEL WORD                   on into that model's other language
#   lexicon TOP OUT, export BEST OUT     the dictionary by way of memory, and directly
#   pages REPORT REVIEW                  both pages
#   mine SOURCE TARGET                   scores and line numbers
#   links SOURCE TARGET                  in the Pharaoh format
set -euo pipefail
declare -A direction=([source]='' [target]=--reverse) vectors

# Usage: pick EXPRESSION, of the JSON `it` on standard input.
pick() { python3 -c "import json, sys; it = json.load(sys.stdin); print($1, sep='\t')"; }

while IFS=$'\t' read -r -a field; do
    case ${field[0]} in
    open) vectors=([source]=${field[1]} [target]=${field[2]}) dictionary=${field[3]} ;;
    align)
        palama align "${vectors[source]}" "${vectors[target]}" -o cases.plm --dictionary "$dictionary" \
            --no-self-learning --method "${field[1]}" --seed "${field[2]}" --effort "${field[3]}" \
            --source-steps "${field[4]}" --target-steps "${field[5]}" --keep-failed --json | tr -d ' \n' || true
        echo
        ;;
    translate)
        palama translate cases.plm ${direction[${field[1]}]:+--reverse} --retrieval "${field[2]}" \
            -k "${field[3]}" "${field[4]}" || true
        ;;
    evaluate)
        palama evaluate cases.plm "$dictionary" ${direction[${field[1]}]:+--reverse} --retrieval "${field[2]}" --json |
            grep -oP '^  "(p_at_\d+|mrr|coverage)": ?\K[^,]*' | LC_ALL=C xargs printf '%.6f\t%.6f\t%.6f\t%.6f\t%.6f\n'
        ;;
    neighbors) palama neighbors "${vectors[${field[1]}]}" -k "${field[2]}" "${field[3]}" ;;
    process)
        IFS=, read -ra steps <<<"${field[1]}"
        palama process "${vectors[source]}" -o processed.vec "${steps[@]}" --save-transform "${field[2]}"
        ;;
    clean) palama clean "${field[1]}" -o "${field[2]}" --script latin ;;
    train) palama train "${field[1]}" -o "${field[2]}" --dimension 16 --min-count 1 --threads 1 ;;
    learn) palama learn --parallel "${field[@]:1}" -o cases.plm --threads 1 --json | pick 'it["verdict"]["rating"]' ;;
    revise) palama revise cases.plm "${field[1]}" -o cases.plm ;;
    origin)
        palama translate cases.plm "${field[1]}" --json |
            pick '"known" if "known" in it["results"][0] else "guessed" if it["origin"] == "subwords" else "found"'
        ;;
    entry)
        palama translate cases.plm "${field[1]}" --entries --json |
            pick '(it := it["entry"])["headword"], it["forms"][0]["word"], (best := it["translations"][0])["headword"], best["pos"] or "", best["example"]["source"]'
        ;;
    through) palama translate cases.plm --through "${field[1]}" -k 2 "${field[2]}" ;;
    lexicon) palama export cases.plm --top "${field[1]}" -o "${field[2]}" ;;
    export) palama export cases.plm --best "${field[1]}" -o "${field[2]}" ;;
    pages) palama report cases.plm -o "${field[1]}" && palama review cases.plm -o "${field[2]}" --questions 20 ;;
    mine) palama mine cases.plm "${field[@]:1}" --line-numbers ;;
    links) palama align-words cases.plm "${field[@]:1}" ;;
    esac
done
