#!/usr/bin/env bats
# "explain" on a timed sweep, as on a real machine. Under emulation the samples come from a timer.

load ../common
load sweep

@test "samples find the function that a variant's payload spends its time in" {
	enter "$BATS_TEST_TMPDIR"
	write_sweep s.ini 'loads=open reads' samples=on <<'END'
[load reads]
command = grep -q x.random /proc/cmdline && f=urandom || f=null; dd if=/dev/$f of=/dev/null bs=1M count=20
[variant nothing]
kernel = generic/bzImage
[variant random]
from = nothing
cmdline = x.random
END
	run --separate-stderr bootvet run s.ini -o out --measure time --accel tcg --json
	same 'ok ok ok' "$(statuses <<<"$output")"
	# The sampled run is not among the timed ones.
	same 3 "$(grep -ac ' metric name=open ' out/console.log)"
	bootvet explain out/console.log --json >explained.json
	same 'ns open reads' "$(jq -r '[.unit, .metrics[].name] | join(" ")' explained.json)"
	jq -e '.metrics[1].functions[0] | (.name | test("chacha")) and .low > 0 and .high > .low' explained.json
	run -0 bootvet explain out --metric reads
	holds "$output" '95% margin'
}
