#!/usr/bin/env bash
# Usage: documents.sh PREFIX, from the repository's root. Adds the docs, the examples and the sample.
set -euo pipefail
mkdir -p "$1/share/doc/palama"
git ls-files -z 'README*' 'LICENSE*' CHANGELOG.md docs examples sample |
    xargs -0 cp --parents --target-directory "$1/share/doc/palama"
