#!/usr/bin/env bash
# Usage: installed.sh WHAT, from the repository's root. WHAT is a wheel's absolute path, or git+URL.
# Installs the Python package into a fresh environment outside the checkout, and runs the main job there.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r sample examples/python "$work"
cd "$work"
python3 -m venv environment
environment/bin/pip install --quiet --disable-pip-version-check "$1"
export PATH=$work/environment/bin:$PATH

python python/align.py sample/en.vec.gz sample/fr.vec.gz en-fr.plm
palama translate en-fr.plm house water | tee expected
grep -q maison expected
python python/translate.py en-fr.plm house water | diff expected -
