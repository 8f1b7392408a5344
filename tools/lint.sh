#!/usr/bin/env bash
# usage: lint.sh check COMPILER_FLAG... | lint.sh format
#
# Covers every C, shell and Python file of the project, tests too. FILES="a.c b.sh" narrows it.
set -euo pipefail
cd "$(dirname "$0")/.."

# shellcheck disable=SC2086 # FILES is a list
files() {
	find ${FILES:-.} \( -path ./build -o -path ./.git \) -prune -o -type f \( "$@" \) -print0 | sort -z
}

if [ "$1" = format ]; then
	files -name '*.[ch]' | xargs -0r clang-format -i
	exit
fi
shift

status=0
echo "clang-format"
files -name '*.[ch]' | xargs -0r clang-format --dry-run -Werror || status=1
echo "layers"
tools/layers.sh || status=1
echo "shellcheck"
files -name '*.sh' -o -name '*.bash' -o -name '*.bats' -o -path '*.ci/run' |
	xargs -0r shellcheck -x || status=1
echo "mypy"
files -name '*.py' | xargs -0r mypy --strict --disable-error-code import --cache-dir=/dev/null \
	--no-error-summary || status=1
echo "clang-tidy"
files -name '*.c' | xargs -0r -P "$(nproc)" -I{} clang-tidy --quiet {} -- "$@" 2>&1 |
	sed '/^[0-9]* warnings\? generated\.$/d' || status=1
exit $status
