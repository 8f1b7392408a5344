# shellcheck shell=bash
# For benchmarks that take turns. Source it after common.sh, and work in a scratch folder.

# spread FILE SUM: the median, the least and the most of that sum of awk's fields.
spread() {
	awk "{ print $2 }" "$1" | sort -n | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)], all[1], all[NR] }'
}

# compare NAME...: for each, runs before_NAME and times run_NAME, which must succeed. The CPU time
# tells more on a busy machine.
# shellcheck disable=SC2016 # awk's fields
compare() {
	local run name median least most cpu first='' first_cpu='' TIMEFORMAT='%R %U %S'
	for ((run = 0; run < ${RUNS:-5}; run++)); do
		for name; do
			"before_$name"
			{ time "run_$name" 2>&3; } 3>&2 2>>"$name.times" || die "$name went wrong"
		done
	done
	for name; do
		read -r median least most < <(spread "$name.times" '$1')
		read -r cpu _ < <(spread "$name.times" '$2 + $3')
		first=${first:-$median} first_cpu=${first_cpu:-$cpu}
		printf '  %-8s %6.2f s (%.2f to %.2f) %6.2fx   CPU %6.2f s %6.2fx\n' "$name" "$median" "$least" \
			"$most" "$(jq -n "$median / $first")" "$cpu" "$(jq -n "$cpu / $first_cpu")"
	done
}
