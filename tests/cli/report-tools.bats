#!/usr/bin/env bats
# What benchmark tools write gives their own figures, each in its right direction.
load ../common
load ../pastes
load ../report/common

FIGURES='[.metrics[] | [.name, .unit, .better, (.variants[].mean * 1e4 | round / 1e4)]]'

# reads TOOL EXPECTED: also when it is quoted, fenced and saved on Windows.
reads() {
	$1 1 >old.txt
	$1 2 >new.txt
	bootvet report old.txt new.txt --json >out || [ $? = 3 ]
	is "$2" "$FIGURES"
	is '["old","new"]' '[.metrics[0].variants[].name]'
	{ echo '```' && $1 2 && echo '```'; } | sed 's/^/> /; s/$/\r/' | iconv -t UTF-16 >new.txt
	bootvet report old.txt new.txt --json >out || [ $? = 3 ]
	is "$2" "$FIGURES"
}

@test "hyperfine, without the runs that failed" {
	reads hyperfine_json '[["make -j4","s","lower",1.02,2.02]]'
	report 1 old.txt new.txt --fail-on-regression 5
	holds "$output" "a folder with a file for each boot"
	report 0 old.txt new.txt --fail-on-regression 5 --baseline new
}

@test "perf stat" {
	reads perf_stat '[["make: task-clock","msec","lower",1200.5,2200.5],["make: page-faults",null,"lower",1234,2234],["make: elapsed","s","lower",1.22,2.22]]'
	is '[3,3]' '[.metrics[2].variants[].boots]'
	perf_stat 1 | grep -v ') #' | tr ., ,. >mean.txt
	bootvet report mean.txt --json >out || [ $? = 3 ]
	is '[1200.5,1234,1.22]' '[.metrics[].variants[].mean]'
	holds "$(cat out)" "only the mean of its runs"
}

@test "stress-ng" {
	reads stress_ng_yaml '[["switch","bogo ops/s","higher",100.5,200.5]]'
}

@test "UnixBench, with each number of copies apart" {
	reads unixbench_report '[["Shell Scripts (8 concurrent)","lpm","higher",110.5,210.5],["System Benchmarks Index Score",null,"higher",100.1,200.1],["Shell Scripts (8 concurrent), 4 copies","lpm","higher",140.5,240.5],["System Benchmarks Index Score, 4 copies",null,"higher",100.1,200.1]]'
}

@test "lmbench" {
	reads lmbench_results '[["Simple syscall","us","lower",0.01,0.02],["Pipe bandwidth","MB/s","higher",1000.25,2000.25],["Context switch, 2 processes of 16k","us","lower",1.5,2.5],["read bandwidth, 8.39 MB","MB/s","higher",1100,2100]]'
}

@test "in a folder each file is a boot, and a copy or a stranger is left out" {
	mkdir 6.1 6.12
	for boot in 1 2 3 4; do
		hyperfine_json 2 | sed "s/2.03/2.0$boot/" >6.1/$boot.json
		hyperfine_json 1 | sed "s/1.03/1.0$((5 - boot))/" >6.12/$boot.json
	done
	cp 6.1/1.json 6.1/again.json
	echo notes >6.12/README
	report 0 6.1 6.12/ --json
	is '["6.1",4,"6.12",4,"faster"]' '.metrics[0] | [(.variants[] | .name, .boots), .pairs[0].verdict]'
	is 2 '[.warnings[] | select(test("again.json|README"))] | length'
	report 0 6.1/1.json 6.12/1.json --json
	is '["6.1","6.12"]' '[.metrics[0].variants[].name]'
}

@test "output that is cut short, too large or another tool's is refused" {
	hyperfine_json 1 >good.json
	head -c 80 good.json >bad
	report 2 good.json bad
	holds "$output" "damaged or cut short"
	perf_stat 1 | head -5 >bad
	report 2 bad
	holds "$output" "cut short"
	stress_ng_yaml 1 | head -4 >bad
	report 2 bad
	holds "$output" "--metrics"
	echo hello >bad
	report 2 good.json bad
	holds "$output" "bad is not the output of"
	cp good.json bad
	truncate -s 17M bad
	report 2 bad
	holds "$output" "16 MiB"
}
