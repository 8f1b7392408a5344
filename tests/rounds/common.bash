# shellcheck shell=bash
# Histories for the tree in "linux": `load ../rounds/common`.

start_history() {
	new_repository linux
	commit first
}

# commit SUBJECT: of all changes, and with a tag of that name.
commit() {
	git -C linux add -A
	git -C linux commit -q --allow-empty -m "$1"
	git -C linux tag "$1"
}

commit_of() { git -C linux rev-parse "$1"; }

# bisect STATUS OPTION...: leaves the result in out.json, and the messages in messages.
bisect() {
	local status=0
	bootvet bisect s.ini -o out --memory 128 --json "${@:2}" >out.json 2>messages || status=$?
	same "$1" $status || ! cat messages out.json >&2
}

# stop_after PATTERN COMMAND...: kills the command without warning once it has said that.
stop_after() {
	"${@:2}" >/dev/null 2>stopped 3>&- &
	local pid=$! tries
	for ((tries = 0; tries < 6000; tries++)); do
		! tr '\n' ' ' <stopped | grep -qE "$1" || break
		sleep 0.1
	done
	kill -KILL $pid
	wait $pid || true
	sleep 1
}

# Timings under emulation get no verdict, so this CPU does not tell that it is emulated.
# shellcheck disable=SC2034,SC2054 # for the tests, and one word of QEMU's
PLAIN_CPU=(-cpu qemu64,hypervisor=off)

# write_nap_sweep KEY=VALUE...: s.ini, whose load the factor "brisk" makes four times as fast.
write_nap_sweep() {
	write_sweep s.ini boots=2 loads=nap idle.timers=off "$@" <<-EOF
		[load nap]
		command = grep -q brisk /proc/cmdline && sleep 0.2 || sleep 0.8
		[variant base]
		kernel = generic/bzImage
		[factor brisk]
		cmdline = brisk
	EOF
}
