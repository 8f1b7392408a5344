#!/usr/bin/env bash
# usage: layers.sh [FOLDER]
#
# Fails on an include that goes against the layers of docs/architecture.md, or that reaches past
# another folder's public header, and on two headers that define a struct of one name. Tests are
# exempt from these rules.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

# A folder includes only its own files, and those of earlier rows.
layers=(
	'lib'
	'probes qemu walkers'
	'init host/base'
	'host/bench host/stats host/sweep host/target'
	'host/kernel'
	'host/build host/counts host/results host/smoke'
	'host/bundle host/profile host/report'
	'host/explain host/medium'
	'host/doctor host/gate host/search'
	'cli'
)

find . \( -path ./build -o -path ./tests -o -path ./.git \) -prune -o \( -name '*.[ch]' -o -name '*.def' \) \
	-printf '%P\0' | sort -z | xargs -0 grep -HnE '^(#\s*include "|struct \w+ \{)' |
	awk -F '[:"]' -v layers="$(printf '%s\n' "${layers[@]}")" '
	function folder(path, parts) {
		split(path, parts, "/")
		return parts[1] == "host" ? parts[1] "/" parts[2] : parts[1]
	}
	function refuse(why) {
		printf "%s:%d: %s\n", $1, $2, why
		failed = 1
	}
	BEGIN {
		rows = split(layers, lines, "\n")
		for (i = 1; i <= rows; i++)
			for (j = split(lines[i], names, " "); j; j--)
				row[names[j]] = i
	}
	$3 ~ /^struct / {
		if ($1 !~ /\.h$/)
			next
		split($3, words, " ")
		if (words[2] in header)
			refuse(header[words[2]] " defines struct " words[2] " too; rename one")
		header[words[2]] = $1
		next
	}
	{
		from = folder($1)
		to = folder($4)
		if (!(from in row))
			refuse(from " is in no layer; add it to tools/layers.sh")
		else if (from == to)
			next
		else if (!(to in row) || row[to] >= row[from] || to == "init" || to == "walkers")
			refuse(from " may not include " $4 ", which is of no earlier layer")
		else if (to ~ /^host\// && $4 != to "/" substr(to, 6) ".h")
			refuse($4 " is private; include " to "/" substr(to, 6) ".h")
	}
	END { exit failed }'
