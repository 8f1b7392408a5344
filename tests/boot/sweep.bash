# shellcheck shell=bash
# For tests that write a sweep file and run it: `load sweep`.

# enter FOLDER: works there, with the cached kernels as generic/ and v3/.
enter() {
	cd "$1" || return
	ln -sfn "$(generic_kernel)" generic
	ln -sfn "$(v3_kernel)" v3
}

# write_sweep FILE [KEY=VALUE...] <SECTIONS: a sweep that takes as little time as can be.
write_sweep() {
	local file=$1 default
	shift
	{
		echo '[sweep]'
		for default in boots=1 runs=1 loads=none work=0.01 idle.window=0; do
			[[ " $*" == *" ${default%%=*}="* ]] || echo "$default"
		done
		printf '%s\n' "$@"
		cat
	} >"$file"
}

# slots REPORT VARIANT FIELD: that field of each of the variant's slots, on one line.
slots() {
	jq -r --arg name "$2" "[.slots[] | select(.variant == \$name) | .$3] | join(\" \")" "$1"
}

# report_to FILE SOURCE...: a report may find problems; it must not fail.
report_to() {
	local status=0
	bootvet report "${@:2}" --json >"$1" || status=$?
	[ "$status" -ne 2 ]
}

# boot_alone LOG bios|uefi QEMU_ARGUMENT...: boots as a real machine would, until it powers off.
boot_alone() {
	local firmware=()
	[ "$2" = bios ] || firmware=(-drive "if=pflash,format=raw,readonly=on,file=$(ovmf CODE)"
		-drive "if=pflash,format=raw,snapshot=on,file=$(ovmf VARS)")
	timeout 600 qemu-system-x86_64 -machine q35 -accel tcg,thread=single -cpu Nehalem -m 512 \
		-nodefaults -display none -serial "file:$1" "${firmware[@]}" "${@:3}" </dev/null
}

# wait_for FILE PATTERN [TIMES]
wait_for() {
	local tries
	for ((tries = 0; tries < 3000; tries++)); do
		[ "$(grep -aE "$2" "$1" 2>/dev/null | grep -ac '')" -lt "${3:-1}" ] || return 0
		sleep 0.1
	done
	echo "$1 never showed: $2" >&2
	return 1
}
