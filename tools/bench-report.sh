#!/usr/bin/env bash
# usage: bench-report.sh BUILD
#
# Times "bootvet report" on 100 variants x 50 metrics with 20 boots and with 200, and beside SciPy
# on a sweep that SciPy can finish. Each figure is CPU time, the best of RUNS (3): the report
# has one thread, so on an idle machine that is the time that it takes.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

[ $# -eq 1 ] || die "usage: bench-report.sh BUILD"
PATH=$(realpath "$1"):$(realpath "$1")/tests:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
columns=(--boot boot --variant variant --metric metric --value value --better lower)

# simulate VARIANTS KEY=NUMBER...: each variant is 0.02% slower than the last.
simulate() {
	local variants
	mapfile -t variants < <(seq 0 $(($1 - 1)) | awk '{ print "v" $1 ":" $1 / 50 }')
	simulate-sweep noise=0.5 "${@:2}" "${variants[@]}"
}

# to_csv VARIANTS BOOTS METRICS: a plan holds 9,999 slots, so more boots come as a CSV.
to_csv() {
	echo boot,variant,metric,value
	for ((part = 0; part < $2 / 20; part++)); do
		simulate "$1" boots=20 runs=1 loads="$3" seed=$part | frame-records >part.log
		bootvet report part.log --format csv |
			awk -F, -v OFS=, -v part=$part 'NR > 1 { print part * 10000 + $2, $3, $4, $9 }'
	done
}

# Prints the seconds and the KiB.
best() {
	local run
	for ((run = 0; run < ${RUNS:-3}; run++)); do
		/usr/bin/time -f '%U %S %M' -a -o times "$@" >output || die "$* failed"
	done
	awk '{ print $1 + $2, $3 }' times | sort -n | sed -n 1p
	rm times
}

# row LABEL SECONDS_AND_KIB SECONDS_AND_KIB
row() {
	awk -v label="$1" '{ printf "  %-12s %6.2f s %5.0f MB   %6.2f s %5.0f MB   %6.1fx %5.1fx\n",
		label, $1, $2 * 1.024e-3, $3, $4 * 1.024e-3, $3 / ($1 ? $1 : 0.01), $4 / $2 }' <<<"$2 $3"
}

to_csv 100 20 50 >20.csv
to_csv 100 200 50 >200.csv
for sweep in {1..10}; do
	simulate 100 boots=20 runs=2 loads=50 seed="$sweep" | frame-records "$sweep" >"sweep$sweep.log"
done

echo "100 variants x 50 metrics: 20 boots, 200 boots (from logs, as ten sweeps), and the ratios"
for format in text json html; do
	row "CSV, $format" "$(best bootvet report 20.csv "${columns[@]}" --format $format)" \
		"$(best bootvet report 200.csv "${columns[@]}" --format $format)"
	row "log, $format" "$(best bootvet report sweep1.log --format $format)" \
		"$(best bootvet report sweep*.log --format $format)"
done

to_csv 10 20 10 >small.csv
echo "10 variants x 20 boots x 10 metrics: bootvet, SciPy's tukey_hsd, and the ratios"
ours=$(best bootvet report small.csv "${columns[@]}" --json)
jq '.metrics[].pairs[].p' output >ours
row "CSV, json" "$ours" "$(RUNS=1 best /usr/bin/python3 "$top/tools/bench-report-peer.py" small.csv)"
paste ours output | awk '{ gap = $1 - $2; if (gap * gap > most * most) most = gap }
	END { printf "  The %d p values differ by %.1e at most.\n", NR, most < 0 ? -most : most }'
