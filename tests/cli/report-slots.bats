#!/usr/bin/env bats
# What the report says of slots, steps and findings, and its exit status.
load ../common
load ../report/common

# sweep SED_SCRIPT: a log of 7 slots, a b a b a b a, edited so.
sweep() {
	simulate-sweep boots=3 a:0 b:-5 | sed -E "$1" | frame-records >log
}

@test "a healthy sweep: the answer first, and every key of a slot" {
	sweep '/^2 cpu/a 2 mitigation name=mds state=Not+affected\n2 tune key=tune.thp wanted=never actual=never
		/^2 cpu/a 2 idle driver=intel_idle deepest_hint=0x60\n2 idle_state name=C6 hint=0x20 share=0.5'
	report 0 log
	holds "$(head -5 out)" "faster        b than a: overall by "
	holds "$output" "a ok 1, 3, 5, 7 b ok 2, 4, 6"
	report 0 log --json
	is '["sim",null,true,[]]' '[.sweep, .accelerator, .home, .warnings]'
	is '[2,"b","ok",null,"6.12.0","console=ttyS0 quiet",0,[]]' \
		'.slots[1] | [.slot, .variant, .status, .reason, .release, .cmdline, .taint, .kernel_log]'
	is '["Test CPU",4,["avx","avx2"],null]' '.slots[1].cpu | [.model, .cpus, .features, .level]'
	is '[{"name":"mds","state":"Not affected"}]' '.slots[1].mitigations'
	is '["never","0x60",0.5]' '.slots[1] | [.tunes[0].actual, .idle.deepest_hint, .idle.states[0].share]'
	is '{"name":"load1","result":"ok","reason":null,"seconds":1}' '.slots[1].steps[0]'
	is '["load1","us","lower",["a",4,"b",3]]' \
		'.metrics[0] | [.name, .unit, .better, [.variants[] | .name, .boots]]'
	near 95 0.3 '.metrics[0].variants[1].mean'
}

@test "a slot that died fails the report, and its finished steps count" {
	sweep '/^4 (metric name=load2|done name=load2|taint|end)/d'
	report 1 log --json
	is '["crashed",["ok",null]]' '.slots[3] | [.status, [.steps[].result]]'
	is '[3,2]' '[.metrics[].variants[1].boots]'
	report 1 log
	holds "$output" "failed b: crashed in 1 of 3 slots: its records stop during load2"
	holds "$output" "steps that had finished there count"
}

@test "a step that did not end well fails the report, and its values stay out" {
	for result in fail timeout killed; do
		sweep "s/^4 done name=load2 result=ok/4 fail step=load2 reason=no+luck\n4 done name=load2 result=$result/"
		report 1 log --json
		is "[\"$result\",\"no luck\"]" '.slots[3].steps[1] | [.result, .reason]'
		is '[[3,[]],[2,[2]]]' '[.metrics[] | [.variants[1].boots, [.left_out[].runs]]]'
	done
	report 1 log
	holds "$output" "failed b: step load2 was killed: no luck"
	holds "$output" "Left out: 2 values of b (load2)"
}

@test "only a finding of severity fail fails the report" {
	sweep '/^2 cpu/a 2 finding id=shallow-core severity=warn step=idle message=too+shallow'
	report 0 log
	holds "$output" "shallow-core (warn): too shallow"
	sweep '/^2 cpu/a 2 finding id=shallow-core severity=fail step=idle message=too+shallow'
	report 1 log --json
	is '[{"id":"shallow-core","severity":"fail","step":"idle","message":"too shallow"}]' \
		'.slots[1].findings'
}

@test "pending slots give 3, unless something failed" {
	sweep '/^[67] |^0 home/d'
	report 3 log
	holds "$output" "pending 2 slots have not run yet"
	sweep '/^[267] |^0 home/d'
	report 1 log --json
	is '["ok","no-boot","ok","ok","ok","pending","pending"]' '[.slots[].status]'
}

@test "a rejected variant has a slot with no number" {
	sweep 's/ variants=2 / variants=3 /; /^0 home/a 0 variant index=2 name=v4 rejected=needs+avx512f'
	report 1 log --json
	is '[null,"v4","rejected","needs avx512f"]' '.slots[-1] | [.slot, .variant, .status, .reason]'
	report 1 log
	holds "$output" "failed v4: rejected: needs avx512f"
}

@test "an excluded slot stays out of the comparison, and the report says so" {
	sweep '/^4 cpu/a 4 exclude step=tunes reason=thp+did+not+take
		/^4 metric/s/value=.*/value=9999/'
	report 0 log --json
	is '"thp did not take"' '.slots[3].excluded'
	is '[2,9999]' '.metrics[0] | [.variants[1].boots, .left_out[0].mean]'
	near 95 0.3 '.metrics[0].variants[1].mean'
	report 0 log
	holds "$output" "b (1 slot) left out of the comparison: thp did not take"
}

@test "warnings, taint and skipped steps stand once a variant" {
	sweep 's/^([246]) taint.*/\1 klog text=stall+for+\1\1+ms\n\1 taint value=4096 flags=O/
		s/^(.) begin.*/&\n\1 step name=idle\n\1 skip step=idle reason=no+CONFIG_CPU_IDLE\n\1 done name=idle result=skip/'
	report 0 log
	same 3 "$(grep -c 'stall for\|tainted\|CONFIG_CPU_IDLE' out)"
	holds "$output" "b (3 slots) tainted: O (4096) b (3 slots) kernel: stall for 22 ms"
	holds "$output" "a, b step idle was skipped: no CONFIG_CPU_IDLE"
	report 0 log --json
	is '[4096,["stall for 44 ms"]]' '.slots[3] | [.taint, .kernel_log]'
}

@test "a kernel's dump is one warning, even if its end is lost" {
	awk '{ time = $1; sub(/^[^ ]+ /, ""); gsub(/\+/, "%2B"); gsub(/ /, "+"); print "2 klog time=" time, "text=" $0 }' >dump <<-'END'
		1.0 ------------[ cut here ]------------
		1.0 refcount_t: underflow; use-after-free.
		1.0 WARNING: CPU: 0 PID: 1 at lib/refcount.c:28 refcount_warn_saturate+0xba/0x110
		1.0 Modules linked in:
		1.0 RIP: 0010:refcount_warn_saturate+0xba/0x110
		1.1 Call Trace:
		1.1 ---[ end trace 0000000000000000 ]---
		1.1 tsc: Unable to calibrate against PIT
		2.0 WARNING: mm/slub.c:99 at kfree+0x1/0x9, CPU#0: init/1
		2.0 RIP: 0010:kfree+0x1/0x9
		9.0 hrtimer: interrupt took 5 ns
	END
	sweep '/^2 cpu/r dump'
	report 1 log
	same 4 "$(sed -n '/^Findings/,$p' out | grep -c ' kernel: ')"
	holds "$output" "saturate+0xba/0x110: refcount_t: underflow; use-after-free. (a dump of 7 lines)"
	holds "$output" "kernel: tsc: Unable"
	holds "$output" "init/1 (a dump of 2 lines)"
	holds "$output" "kernel: hrtimer"
	report 1 log --json
	is 11 '.slots[1].kernel_log | length'
}

@test "a build and its cautions stand in every format, once for many machines" {
	facts='/^0 home/a 0 build variant=1 compiler=gcc+12.2 march=x86-64-v3 text=2048 image=4096 flags=-O2
		/^0 home/a 0 caution variant=1 text=mitigations+are+off\n0 caution variant=1 text=no+KASLR'
	sweep "$facts"
	for n in 1 2; do simulate-sweep machine=$n a:0 b:0 | sed "$facts" | frame-records; done >many
	for source in log many; do
		for format in text md html csv junit ktap; do
			report 0 $source --format $format
			for part in "gcc 12.2" "march: x86-64-v3" "text: 2 KiB" "mitigations are off" "no KASLR"; do
				holds "$output" "$part"
			done
		done
		report 0 $source
		same 1 "$(grep -c '^caution  *b: no KASLR' out)"
		report 0 $source --json
		is '[[null,[]],["gcc 12.2",["mitigations are off","no KASLR"]]]' \
			'[.comparisons[0].variants[] | [.build.compiler, .cautions]]'
		is '[4096,null]' '.comparisons[0].variants[1].build | [.image, .revision]'
	done
}

@test "KVM and emulation are named, by the host's word or the CPU's" {
	sweep '/^0 home/a 0 host accelerator=kvm'
	report 0 log
	holds "$output" "under KVM"
	lacks "$output" "emulat"
	sweep 's/ cpu / cpu hypervisor=KVMKVMKVM /'
	report 0 log
	holds "$output" "under KVM"
	sweep 's/ cpu / cpu hypervisor=TCGTCGTCGTCG /'
	report 0 log
	holds "$output" "under software emulation"
	holds "$output" "Metrics (emulated)"
	report 0 log --json
	is '[null,true,true]' '[.accelerator, .emulated, .metrics[0].emulated]'
}

@test "differing microcode is a warning" {
	sweep '/^[24] cpu/s/0x10/0x2b/'
	report 0 log --json
	holds "$(jq -r '.warnings[0]' out)" "0x10 in 5, 0x2b in 2"
}

@test "the answer says what sleeps worse" {
	simulate-sweep extras=1 a:0 b:3 c:0 |
		sed -E '/^(3|5|9|11|15|17) idle /s/0x60 verdict=pass/0x20 verdict=warn/' | frame-records >log
	report 0 log
	holds "$output" "sleeps worse b than a: idle-power (W) 6.0"
	holds "$output" "sleeps worse c than a: deepest MWAIT hint 0x20 against 0x60, idle check warn"
}

@test "bad options are refused by name" {
	sweep ''
	report 2 log --format htm
	holds "$output" 'did you mean "html"?'
	report 2 log --json --format md
	report 2 log --baseline bb
	holds "$output" 'no variant "bb"'
	report 2 log --fail-on-regression much
	holds "$output" "--fail-on-regression takes a percentage"
	report 2 log --variant a --value b
	holds "$output" "holds a sweep"
	same "" "$(cat out)"
}

@test "a plan that has one name for two variants is not read" {
	simulate-sweep a:0 b:0 | sed 's/baseline=0/baseline=1/; s/index=1 name=b/index=1 name=a/' |
		frame-records >log
	report 2 log
	holds "$output" "the records of its plan contradict each other"
}
