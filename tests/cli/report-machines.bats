#!/usr/bin/env bats
# One report on many machines: the matrix, speed across them, and every format.
load ../common
load ../report/common

# machine N SED_SCRIPT [ARGUMENT...]: logs/mN.log, of the slots a b c a c b a b c a
machine() {
	mkdir -p logs
	simulate-sweep boots=3 extras=1 machine="$1" level="$1" a:0 "${@:3}" |
		sed -E "$2
			/^0 home/a 0 setting variant=2 key=cpu.needs value=avx2" | frame-records >"logs/m$1.log"
}

# On m2, c dies for want of AVX2. On m3, b crashes once and sleeps badly.
lab() {
	machine 1 '' b:-3 c:0
	machine 2 '/^[359] try/b; /^[359] /d; s/avx\+avx2/avx/' b:-3 c:0
	machine 3 '/^6 (metric name=load2|done name=load2|taint|end)/d
		/^[268] idle /s/0x60 verdict=pass/0x20 verdict=warn/' b:-3 c:0
	machine 10 '' b:-3 c:0
	machine 11 '' b:-3 c:0
}

@test "the matrix has boot, ISA and idle, and machines that are alike share a row" {
	lab
	report 1 logs
	holds "$output" "Sweep sim on 5 machines"
	holds "$output" "failed c: no-boot on m2: the CPU lacks avx2"
	holds "$output" "failed b: crashed on m3: its records stop during load2"
	holds "$output" "sleeps worse b on m3: idle check warn against pass"
	holds "$output" "machine a b c m2 ok ok no-boot 3/3 m3 ok crashed 1/3 ok m1, m10, m11 ok ok ok"
	holds "$output" "m2 runs runs lacks avx2 m1, m3, m10, m11 runs runs runs"
	holds "$output" "m3 pass 0x60 warn 0x20 pass 0x60"
	holds "$output" "m2 pass 0x60 pass 0x60 -"
	lacks "$output" "Sweep sim on m1"
	[ "$(wc -L <out)" -le 100 ]
	report 1 logs --all
	holds "$output" "Sweep sim on m11"
	report 1 logs --json
	is '["m1","m2","m3","m10","m11"]' '[.machines[].name]'
	is '["c","no-boot",3,0,"incompatible",["avx2"],null]' \
		'.machines[1].variants[2] | [.name, .boot, .slots, .ok, .isa, .missing, .idle]'
	is '["crashed",2,"runs","warn","0x20"]' \
		'.machines[2].variants[1] | [.boot, .ok, .isa, .idle, .deepest_hint]'
	is '[["m2",3],["m2",5],["m2",9],["m3",6]]' \
		'[.slots[] | select(.status != "ok") | [.machine_name, .slot]]'
}

@test "--machine gives one machine's own report" {
	lab
	report 0 logs/m10.log
	mv out alone
	report 0 logs --machine m10
	cmp alone out
	report 2 logs --machine m12
	holds "$output" 'there is no machine "m12"'
}

@test "speed is compared within each machine, whatever its level, and summed up" {
	for n in 1 2 3 4 5 6; do machine $n '' "b:-$n" c:0; done
	report 0 logs --json
	is '["overall","load1","load2"]' '[.across.metrics[].name]'
	is '[["b",6,"faster",6],["c",6,"same",0]]' \
		'[.across.metrics[0].pairs[] | [.b, .machines, .verdict, .faster_on]]'
	# Student's t on log(0.99) to log(0.94), at 0.025: t(5) is 3.163
	near -3.515 0.06 '.across.metrics[0].pairs[0].change'
	near -5.90 0.15 '.across.metrics[0].pairs[0].low'
	near -1.07 0.15 '.across.metrics[0].pairs[0].high'
	near -6 0.2 '.across.metrics[0].pairs[0].least'
	report 0 logs
	holds "$output" "faster b than a, across machines: overall by 3.5"
	lacks "$output" "warm up"
	for n in 1 2 3 4 5 6; do machine $n '' noise=0.01 b:0.1 c:0; done
	report 0 logs
	holds "$output" "may come from how they all warm up"
}

@test "the gate trips on a loss across machines, and on one that a single machine proves" {
	for n in 1 2 3 4 5; do machine $n '' b:0 c:0; done
	report 0 logs --fail-on-regression 1
	report 3 logs --fail-on-regression 0
	machine 4 '' b:8 c:0
	report 1 logs --fail-on-regression 5
	holds "$output" "regression b on m4: overall"
	holds "$output" "inconclusive b: overall is between"
	# One boot of each proves nothing on any one machine.
	for n in 1 2 3 4 5; do machine $n '' boots=1 b:0 c:0; done
	report 0 logs --fail-on-regression 5
	for n in 1 2 3 4 5; do machine $n '' boots=1 b:8 c:0; done
	report 1 logs --fail-on-regression 5 --json
	is '[3,true,0]' '[.regressions, (.across.metrics[0].pairs[0] | .regression, .slower_on)]'
	report 1 logs --fail-on-regression 5 --format junit
	holds "$(read_junit)" "across machines: b/speed overall: Failure"
}

@test "emulated machines stay out of the sum, and the report says so" {
	for n in 1 2 3; do machine $n '' b:-3 c:0; done
	machine 4 's/ cpu / cpu hypervisor=TCG /' b:50 c:0
	machine 5 '' drift=20 b:-3 c:0
	report 0 logs --json
	is '[4,1]' '.across.metrics[0].pairs[0] | [.machines, .drifting]'
	near -3 0.15 '.across.metrics[0].pairs[0].change'
	holds "$(jq -r '.across.notes[]' out)" "the 1 that ran under software emulation"
}

@test "the same logs twice, in one file, or a file a boot, give the same report" {
	lab
	report 1 logs --json
	mv out once
	cat logs/m{1,2,3,10,11}.log logs/m1.log >all
	mkdir jobs
	for n in 1 2 3 10 11; do
		awk -v n=$n '/ try / { job++ } { print > ("jobs/" n * 100 + job ".log") }' logs/m$n.log
	done
	for sources in "logs logs/m3.log logs" all jobs "logs all jobs"; do
		# shellcheck disable=SC2086
		report 1 $sources --json
		cmp once out
	done
}

@test "Markdown, HTML and CSV hold the matrix" {
	need cmark-gfm
	lab
	report 1 logs --format md
	holds "$(cmark-gfm -e table out | tr -d '\n')" "<td>m2</td><td>runs</td><td>runs</td><td>lacks avx2</td>"
	report 1 logs --format html
	holds "$output" '<td>m3</td><td class="good">ok</td><td class="bad">crashed 1/3</td>'
	report 1 logs --format csv
	/usr/bin/python3 -c 'import csv
for row in csv.DictReader(open("out")):
    assert None not in row and None not in row.values()
    print(*(row[key] for key in ("machine", "variant", "boot_status", "isa", "idle")))' | sort -u >cells
	same 15 "$(wc -l <cells)"
	same "m2 c no-boot incompatible 
m3 b crashed runs warn" "$(grep -v 'ok runs pass' cells)"
}

@test "junitparser and the kernel's parser read many machines" {
	need py:junitparser
	lab
	report 1 logs --format junit
	read_junit >cases
	same "sim on m2: c/slot 3
sim on m2: c/slot 5
sim on m2: c/slot 9
sim on m2: c/boot
sim on m2: c/isa
sim on m3: b/slot 6
sim on m3: b/boot" "$(sed -n 's/: Failure//p' cases)"
	holds "$(cat cases)" "across machines: b/speed overall: Pass"
	report 1 logs --format ktap
	holds "$(read_ktap)" "Ran $(wc -l <cases) tests: passed: $(grep -c ': Pass' cases), failed: 7"
	lacks "$(read_ktap)" ERROR
}

@test "a folder may hold stores, packed logs and other files" {
	mkdir -p dir/deep
	zcat "$TOP/tests/data/format-1/store.gz" >dir/store
	cp "$TOP/tests/data/format-1/console.log.gz" dir/deep/
	echo notes >dir/README
	echo "no kernel came" >dir/job-7.log
	simulate-sweep a:0 b:0 | frame-records >dir/grub.cfg
	report 1 dir --json
	is '[1,1,["dir: no record stands in job-7.log"]]' '[(.sweeps, .machines | length), .warnings]'
	mkdir empty
	report 2 empty
	holds "$output" "holds no store, and no log"
}
