#!/usr/bin/env bash
# Answers the cases on standard input through the command line. The other cases.* programs and Cases.java
# print the same through their own interface. All run in a folder that holds the sample.
#
#   align METHOD SEED                    fits the sample's dictionary, and prints the report
#   translate SIDE RETRIEVAL K WORD      with the latest alignment
#   evaluate SIDE RETRIEVAL              on the sample's dictionary
#   neighbors SIDE K WORD                in the original vectors
set -euo pipefail
declare -A direction=([source]='' [target]=--reverse) vectors=([source]=en.vec.gz [target]=fr.vec.gz)

while IFS=$'\t' read -r -a field; do
    case ${field[0]} in
    align)
        palama align en.vec.gz fr.vec.gz -o cases.plm --dictionary en-fr.test.tsv --no-self-learning \
            --method "${field[1]}" --seed "${field[2]}" --keep-failed --json | tr -d ' \n' || true
        echo
        ;;
    translate)
        palama translate cases.plm ${direction[${field[1]}]:+--reverse} --retrieval "${field[2]}" \
            -k "${field[3]}" "${field[4]}" || true
        ;;
    evaluate)
        palama evaluate cases.plm en-fr.test.tsv ${direction[${field[1]}]:+--reverse} --retrieval "${field[2]}" --json |
            grep -oP '^  "(p_at_\d+|mrr|coverage)": ?\K[^,]*' | LC_ALL=C xargs printf '%.6f\t%.6f\t%.6f\t%.6f\t%.6f\n'
        ;;
    neighbors) palama neighbors "${vectors[${field[1]}]}" -k "${field[2]}" "${field[3]}" ;;
    esac
done
