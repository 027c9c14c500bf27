#!/usr/bin/env bash
# Usage: installed.sh WHAT, from the repository's root. WHAT is a wheel, git+URL, a Linux tarball or the jar.
# Installs it outside the checkout, and runs the main job there. SAMPLE can name a folder of smaller vectors.
set -euo pipefail
what=$1 work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[[ $what == git+* ]] || what=$(realpath "$what")
cp -r "${SAMPLE:-sample}"/{en,fr}.vec.gz examples/{c,java,python} "$work"
cd "$work"

# Usage: main_job ALIGN TRANSLATE [COMMAND THAT STARTS THEM...]
main_job() {
    rm -f en-fr.plm
    "${@:3}" "$1" en.vec.gz fr.vec.gz en-fr.plm
    "${@:3}" "$2" en-fr.plm house water | tee answers
    grep -q $'^house\tmaison\t' answers
}

command_agrees() {
    installed/bin/palama align en.vec.gz fr.vec.gz -o command.plm
    installed/bin/palama translate command.plm house water | diff answers -
}

case $what in
git+* | *.whl)
    python3 -m venv installed
    installed/bin/pip install --quiet --disable-pip-version-check "$what"
    main_job python/{align,translate}.py installed/bin/python
    command_agrees
    ;;
*.tar.gz)
    mkdir installed
    tar --extract --file "$what" --directory installed --strip-components 1
    read -ra flags <<<"$(PKG_CONFIG_PATH=installed/lib/pkgconfig pkg-config --cflags --libs --static palama)"
    cc c/align.c "${flags[@]}" -Wl,-rpath,"$work/installed/lib" -o align
    cc c/translate.c "${flags[@]/#-lpalama/-l:libpalama.a}" -o translate
    main_job ./align ./translate
    command_agrees
    ;;
*.jar) main_job java/{Align,Translate}.java java -cp "$what" ;;
*) echo "$what is no wheel, git URL, tarball or jar" >&2 && exit 2 ;;
esac
echo "passed: $what"
