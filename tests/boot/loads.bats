#!/usr/bin/env bats
# The built-in loads inside a sweep. tests/loads/sweeps.bats runs all of them.
load ../common
load sweep

setup() { enter "$BATS_TEST_TMPDIR"; }

@test "a missing facility is a skip that names its symbol, and a failed tune excludes its slot" {
	write_sweep s.ini 'loads=unix tcp crypto syscall' <<-EOF
		[variant plain]
		kernel = generic/bzImage
		[variant thp]
		from = plain
		tune.thp = always
	EOF
	run bootvet run s.ini -o out --memory 256 --measure time
	holds "$output" CONFIG_TRANSPARENT_HUGEPAGE
	grep -aq 'skip step=unix reason=.*CONFIG_UNIX' out/console.log
	grep -aq 'skip step=tcp reason=.*CONFIG_INET' out/console.log
	grep -aq 'skip step=crypto reason=.*CONFIG_CRYPTO_USER_API_HASH' out/console.log
	grep -aq 'metric name=syscall .* work=0.01 operations=11000 jobs=1 pin=0' out/console.log
	same 1 "$(grep -ac ' exclude step=tunes ' out/console.log)"
}

@test "network and crypto loads get their interface and their modules" {
	write_sweep s.ini 'loads=udp tcp-connect rpc crypto' work=0.002 counters=off <<-EOF
		[variant debian]
		kernel = $(debian_kernel 6.12 cloud-amd64)/vmlinuz
	EOF
	bootvet run s.ini -o out --memory 256
	same 'boot crypto-aes-xts crypto-sha256 rpc-tcp rpc-udp tcp-connect udp' \
		"$(grep -aoP ' metric name=\K\S+' out/console.log | sort -u | paste -sd ' ')"
}

@test "a tune's mistakes are found before any boot" {
	refused() {
		printf '[variant a]\nkernel = generic/bzImage\n%s\n' "$1" >s.ini
		run -2 bootvet pack s.ini -o disk.img
		holds "$output" "s.ini:3: "
		holds "$output" "$2"
	}
	refused 'tune.thp = on' 'always, madvise, never'
	refused 'tune.epp = 256' 'or 0 to 255'
	refused 'tune.governor = Performance mode' 'one name'
	refused 'tune.pin = fast' 'p-cores'
	refused 'tune.sysctl.swappiness = 1' 'tune.sysctl.vm.swappiness'
	refused 'tune.sysfs.../dev/sda = 1' 'name the file'
	refused 'tune.sysctl.vm.swappiness =' 'give the value'
	refused 'work = 2' 'move it under [sweep]'
}
