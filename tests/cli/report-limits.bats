#!/usr/bin/env bats
# Past its limits, each reader refuses with the reason, and needs little memory for that.
load ../common
load ../report/common

# refused PART ARGUMENT...: within 256 MiB and 20 s of CPU time. A sanitizer needs more address space.
refused() {
	local status=0
	(
		if (ulimit -v 262144 && bootvet --version) &>/dev/null; then ulimit -v 262144; fi
		ulimit -t 20
		exec bootvet report "${@:2}"
	) >out 2>err || status=$?
	holds "$(tr -s ' \n' ' ' <err)" "$1"
	same "2 0" "$status $(wc -c <out)"
}

@test "a log that is too long, or has no record early on" {
	simulate-sweep a:0 b:0 | frame-records >log
	truncate -s 4097M log
	refused "longer than the 4 GiB" log
	refused "must have one in its first 64 MiB" /dev/zero
	head -c 100M /dev/zero | gzip -1 >bomb.gz
	refused "must have one in its first 64 MiB" bomb.gz
}

@test "a store's header can't make the reader go past a store's size" {
	{
		echo "#bootvet store 0000000000000001 block 000000000"
		echo "0 store blocks=4000000000 log=3" | frame-records
	} >store
	truncate -s 1T store
	refused "header is damaged" store
}

@test "more passes than a report may have" {
	seq 10001 | sed 's/.*/1 try machine=m&/' | frame-records >log
	refused "more than the 10000 passes" log
}

@test "a CSV that is too large, or has too long a line" {
	printf '%s\n' k,v a,1 >in.csv
	head -c 2M /dev/zero | tr '\0' , >>in.csv
	refused "in.csv:3: too long" in.csv --variant k --value v --better lower
	truncate -s 1025M in.csv
	refused "a CSV may have 1 GiB" in.csv --variant k --value v --better lower
}

@test "a packed log that is cut short gives what it has" {
	simulate-sweep boots=300 a:0 b:0 | frame-records | gzip >whole.gz
	head -c $(($(wc -c <whole.gz) * 9 / 10)) whole.gz >log.gz
	report 3 log.gz --json
	holds "$(jq -r '.warnings[]' out)" "log.gz can't be read to its end"
	is true '[.slots[] | select(.status == "ok")] | length > 400'
}
