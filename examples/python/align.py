"""Usage: align.py SRC TRG OUT.plm. Learns to translate between two files of word vectors."""

import sys

import palama

source, target, output = sys.argv[1:]
model = palama.align(source, target)
model.save(output)
print(model.verdict, file=sys.stderr)
