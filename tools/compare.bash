# shellcheck shell=bash
# For benchmarks that take turns. Source it after common.sh, and work in a scratch folder.

# compare NAME...: for each, runs before_NAME and times run_NAME, which must succeed.
compare() {
	local run name start first=
	for ((run = 0; run < ${RUNS:-5}; run++)); do
		for name; do
			"before_$name"
			start=$EPOCHREALTIME
			"run_$name" || die "$name went wrong"
			echo "$start $EPOCHREALTIME" >>"$name.times"
		done
	done
	for name; do
		read -r median least most < <(awk '{ print $2 - $1 }' "$name.times" | sort -n |
			awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)], all[1], all[NR] }')
		first=${first:-$median}
		printf '  %-8s %6.2f s (%.2f to %.2f) %6.2fx\n' "$name" "$median" "$least" "$most" \
			"$(jq -n "$median / $first")"
	done
}
