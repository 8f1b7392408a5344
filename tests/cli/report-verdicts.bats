#!/usr/bin/env bats
# Verdicts, drift, ablation and pooling, on simulated sweeps whose truth is known.
load ../common
load ../report/common

verdicts='[.metrics[0].pairs[] | select(.a == "a") | .verdict]'
overall='.comparisons[0].overall'

@test "published measurements give SciPy's F, Q and p" {
	need_data
	report 0 "$DATA/measurements/results.csv" --metric hostname --variant march --value 'time(sec)' --json
	is '[579239,2454595,588883]' '[.metrics[].anova.f * 1e4 | round]'
	is '[128771,134675,5904,289652,248335,41317,55076,151600,96524]' '[.metrics[].pairs[].q * 1e4 | round]'
	near 0.9087 0.00005 '.metrics[0].pairs[2].p'
	near 0.01673 0.000005 '.metrics[1].pairs[2].p'
	near 0.001286 0.0000005 '.metrics[2].pairs[0].p'
	is true '[.metrics[].pairs[].p] | ([.[0, 1, 3, 4, 7]] | max < 1e-8) and .[8] < 1e-6'
}

# The figures are from f_oneway, tukey_hsd and ttest_ind(trim=0.2, equal_var=False) in SciPy 1.10.
# Each group is its mean, and that less and plus 1, so the variance within is 1. Tables give 4.339 as
# the 5% point of Q for three groups and six degrees of freedom.
@test "a textbook's measurements give its F, Q and p" {
	for row in x,a,12 x,b,13 x,c,16 y,a,10 y,b,12.50523 y,c,11; do
		awk -F , '{ for (step = -1; step <= 1; step++) printf "%s,%s,%.5f\n", $1, $2, $3 + step }' <<<$row
	done | sed '1i host,march,time' >own.csv
	report 0 own.csv --metric host --variant march --value time --json
	near 13 1e-9 '.metrics[0].anova.f'
	near 0.0065918 1e-7 '.metrics[0].anova.p'
	is '[17321,69282,51962]' '[.metrics[0].pairs[].q * 1e4 | round]'
	near 0.05 0.0001 '.metrics[1].pairs[0].p'
}

@test "unequal counts give Tukey-Kramer's p, and Yuen's beside it" {
	{
		echo k,v
		printf 'a,%s\n' 10.1 10.4 9.8 10.0 10.2 9.9 10.3
		printf 'b,%s\n' 10.6 10.3 10.9 10.5 10.4
		printf 'c,%s\n' 9.9 10.1 9.6
	} >in.csv
	report 0 in.csv --variant k --value v --better lower --json
	near 9.5172414 1e-5 '.metrics[0].anova.f'
	near 0.0159078 1e-6 '.metrics[0].pairs[0].p'
	near 0.0041643 1e-6 '.metrics[0].pairs[2].p'
	near 0.0196966 1e-6 '.metrics[0].pairs[0].robust.p / 2'
}

@test "faster, slower and same, with the overall figure and the factor of the best" {
	simulate-sweep a:0 b:-3 c:5 d:0 | frame-records >log
	report 0 log --json
	is '["faster","slower","same"]' "$verdicts"
	is 6 '.metrics[0].pairs | length'
	near -3 0.2 "$overall.pairs[0].change"
	is true "$overall.pairs[1] | .low < 5 and 5 < .high"
	near 1.0825 0.003 '.metrics[1].variants[2].factor'
	near 0.1 0.03 '.metrics[0].noise.within_boot'
	near 0.1 0.05 '.metrics[0].noise.between_boots'
	report 0 log --json --baseline c
	is '["c","a","faster"]' '.metrics[0].pairs[0] | [.a, .b, .verdict]'
}

@test "where higher is better, more is faster, in the overall figure too" {
	simulate-sweep a:0 b:25 | sed s/better=lower/better=higher/ | frame-records >log
	report 0 log --json
	is '["faster"]' "$verdicts"
	near -20 0.2 "$overall.pairs[0].change"
}

@test "an open case says what the sweep could show, and the margin is the sweep's to set" {
	simulate-sweep noise=2 a:0 b:0 >records
	frame-records <records >log
	report 0 log --json
	is '["inconclusive"]' "$verdicts"
	is true '.metrics[0].pairs[0] | .detectable > 2 and .more_boots > 6'
	report 0 log
	holds "$output" "more boots of each would settle it"
	echo "0 setting key=report.margin value=10" | cat records - | frame-records >log
	report 0 log --json
	is '["same"]' "$verdicts"
	report 0 log --json --margin 0.5
	is '["inconclusive"]' "$verdicts"
}

@test "one boot gives numbers and no verdict, however many runs" {
	simulate-sweep boots=1 runs=30 a:0 b:50 | frame-records >log
	report 3 log --json --fail-on-regression 1
	is '["inconclusive","one-boot"]' '.metrics[0].pairs[0] | [.verdict, .withheld]'
	near 50 1 '.metrics[0].pairs[0].change'
	report 3 log --fail-on-regression 1
	holds "$output" "no verdict b: one boot"
}

@test "verdicts are corrected for the number of metrics, and p is not" {
	printf 'm,k,v\n' >in.csv
	printf 'x,%s\n' a,100 a,101 a,102 a,103 b,103 b,104 b,105 b,106 >>in.csv
	report 0 in.csv --metric m --variant k --value v --better lower --json
	is '["slower"]' "$verdicts"
	p=$(jq '.metrics[0].pairs[0].p' out)
	printf '%s\n' {y,z,w},{a,b},{1,2} >>in.csv
	report 0 in.csv --metric m --variant k --value v --better lower --json
	is "[\"inconclusive\",$p]" '.metrics[0].pairs[0] | [.verdict, .p]'
}

@test "a small change between separate builds may be layout" {
	simulate-sweep a:0 small:-1.5 large:-5 tuned:-1.5:a | frame-records >log
	report 0 log --json
	is '[true,false,false]' '[.metrics[0].pairs[:3][].layout]'
	report 0 log
	holds "$output" "small enough to be code layout"
}

@test "drift past the limit withholds the verdict on a small change only" {
	simulate-sweep drift=5 a:0 b:-8 c:-0.5 >records
	frame-records <records >log
	report 0 log --json
	is '[["faster",null],["inconclusive","drift"]]' '.metrics[0].pairs[:2] | map([.verdict, .withheld])'
	near -8 0.2 '.metrics[0].pairs[0].change'
	near 4.9 0.4 '.metrics[0].drift.change'
	is true '.metrics[0].pairs[0].anchored | .low < -8 and -8 < .high and .high - .low < 0.6'
	report 0 log
	holds "$output" "the baseline moved by more than 2%"
	echo "0 setting key=report.drift_limit value=6" | cat records - | frame-records >log
	report 0 log --json
	is '["faster","faster"]' "$verdicts"
}

@test "a machine that slows down in mid-sweep and recovers has drifted too" {
	simulate-sweep boots=8 a:0 b:-8 |
		awk -F 'value=' '/metric/ && $0 + 0 > 4 && $0 + 0 < 14 { $0 = $1 FS $2 * 1.05 } 1' |
		frame-records >log
	report 0 log --json
	is true '.metrics[0].drift | .past_limit and (.change | fabs) < 1 and .midway > 4'
}

@test "an outlier is named, and does not hide a change" {
	simulate-sweep a:0 b:-3 | sed -E '/^6 metric name=load1/s/value=.*/value=130/' | frame-records >log
	report 0 log --json
	is '[["variances","outliers"],6,[130]]' '.metrics[0] | [.doubts, .variants[1].boots, .variants[1].outliers]'
	is '["faster","trimmed","faster"]' '.metrics[0].pairs[0] | [.verdict, .method, .robust.verdict]'
	near -3 0.2 '.metrics[0].pairs[0].change'
	near -3 0.2 '.metrics[0].pairs[0].robust.change'
	is '[]' '.metrics[1].doubts'
	report 0 log
	holds "$output" "outlier: 130.00 of b in slot 6"
}

@test "values with no spread, zeros and negative values give no nonsense" {
	printf 'm,k,v\n' >in.csv
	printf '%s\n' zero,{a,b},{0,0} tick,a,{5,5} tick,b,{6,6} fixed,a,{500,500} fixed,b,{600,600} minus,a,{-10,-10.1} minus,b,{-5,-5.1} >>in.csv
	report 0 in.csv --metric m --variant k --value v --better lower --json
	is '[["same",null],["inconclusive",20],["slower",20],["slower",50]]' \
		'[.metrics[].pairs[0] | [.verdict, (.change | if . then round else . end)]]'
	is true '[.metrics[1:][] | .pairs[0].p, .anova.p] | min > 0'
	for format in text html; do
		report 0 in.csv --metric m --variant k --value v --better lower --format $format
		run ! grep -wi 'nan\|inf' out
	done
}

@test "the gate trips on a loss that is proven and large enough" {
	simulate-sweep a:0 b:3 c:-9 | frame-records >log
	report 0 log
	report 0 log --fail-on-regression 4
	report 1 log --fail-on-regression 2%
	holds "$output" "regression b, by more than 2%"
	simulate-sweep noise=9 a:0 b:3 | frame-records >log
	report 3 log --fail-on-regression 0
	holds "$output" "may hide a loss"
}

# chain PERCENT: x and y, each from a, and xy with both their changes.
chain() {
	{
		simulate-sweep a:0 x:-10:a y:-20:a "xy:$1:x"
		printf '0 setting variant=%s\n' {1,3}' key=cmdline value=pti=off' {2,3}' key=tune.thp value=always'
		# What packing found out is no change of the user's.
		echo "0 setting variant=3 key=cpu.needs value=bmi2"
	} | frame-records >log
}

@test "ablation: each step, the running total, and whether gains add up" {
	chain -28
	report 0 log --json
	is '["xy","x","a",-20,-28]' \
		"$overall.ablation[2] | [.variant, .from, .root, (.change, .total.change | round)]"
	is '["xy",["x","y"],"adds-up"]' "$overall.combinations[] | [.variant, .parts, .verdict]"
	chain -22
	report 0 log
	holds "$output" "xy is x + y: they do worse together"
	chain -35
	report 0 log --json
	is '"better-together"' '.metrics[0].combinations[0].verdict'
}

@test "other job counts, work, accounting or machines are not compared" {
	b='/^(2|4|6) '
	simulate-sweep boots=3 extras=1 a:0 b:-5 | sed -E "${b}metric name=load1 /s/jobs=4/jobs=2/
		${b}metric name=load2 /s/work=1/work=3/; ${b}cpu/s/=tick/=gen/; /^3 cpu/s/aaaa/bbbb/" |
		frame-records >log
	report 0 log --json
	is '["load1.system-time","load1","load2"]' '[.metrics[] | select(.pairs == []) | .name]'
	is 3 '.metrics[0].variants[0].boots'
	report 0 log
	holds "$output" "measured with jobs=2, and a with jobs=4"
	holds "$output" "measured with work=3, and a with work=1"
	holds "$output" "measured with accounting=gen, and a with accounting=tick"
	holds "$output" "it ran on another machine"
}

@test "sweeps of one machine meet through their baseline, with wider intervals" {
	simulate-sweep a:0 b:-4 | frame-records 1 >one
	simulate-sweep seed=2 level=1.2 a:0 c:4 | frame-records 2 >two
	report 0 one two one --json
	is '[14,6,6]' '[.metrics[0].variants[].boots]'
	near 4 0.2 '.metrics[0].pairs[1].change'
	near 8.33 0.3 '.metrics[0].pairs[2].change'
	is true '[.metrics[0].pairs[] | .high - .low] | .[2] > 1.3 * .[1]'
}

@test "one name for two builds stays two variants" {
	simulate-sweep a:0 b:-4 | frame-records 1 >one
	simulate-sweep a:0 b:4 | sed 's/name=sim/name=later/; s/kernel_id value=b/&2/' | frame-records 2 >two
	report 0 one two --json
	is '["a","b","b [later]"]' '[.metrics[0].variants[].name]'
}

@test "sweeps of other machines or baselines are reported apart" {
	simulate-sweep a:0 b:-4 | frame-records 1 >one
	while IFS=: read -r edit reason; do
		simulate-sweep a:0 b:4 | sed "$edit" | frame-records 2 >two
		report 0 one two --json
		holds "$(jq -r '.warnings[0]' out)" "$reason"
		is '[[0,-4],[1,4]]' '[.metrics[0, 2] | [.comparison, (.pairs[0].change | round)]]'
	done <<-'END'
		s/aaaa/bbbb/:different machines
		s/ machine=aaaa//:nothing shows that they ran on one machine
		s/kernel_id value=a/&2/:no variant with the kernel
		s/ cpu / cpu hypervisor=TCG /:software emulation
		s/unit=us/unit=instructions/:counted instructions
	END
}

@test "a dead baseline leaves the others' numbers, and their own pairs" {
	simulate-sweep boots=3 a:0 b:0 c:9 | sed -E '/^(1|4|7|10) /d' | frame-records >log
	report 1 log --json
	is '[["b","c","slower"]]' '[.metrics[0].pairs[] | [.a, .b, .verdict]]'
	report 1 log
	holds "$output" "the baseline a has no measurements"
}

@test "sweeps that contradict each other give no verdict, and a harmless key does not part them" {
	simulate-sweep a:0 b:-10 | frame-records 1 >one
	{ simulate-sweep seed=2 a:0 b:10 && echo "0 setting key=store_wait value=90"; } | frame-records 2 >two
	report 0 one two --json
	is '[14,12]' '[.metrics[0].variants[].boots]'
	is '["inconclusive","sweeps",true]' '.metrics[0].pairs[0] | [.verdict, .withheld, .low < -10 and .high > 9.9]'
	report 3 one two --fail-on-regression 5
	holds "$output" "the sweeps disagree on b"
	simulate-sweep seed=2 a:0 b:-14 | frame-records 2 >two
	report 0 one two --json --fail-on-regression 5
	is '["faster"]' "$verdicts"
}

@test "emulated timings get no verdict, and pass no gate" {
	simulate-sweep a:0 b:2000 | sed 's/ cpu / cpu hypervisor=TCG /' | frame-records >log
	report 0 log --json
	is '["inconclusive","emulated"]' "$overall.pairs[0] | [.verdict, .withheld]"
	report 3 log --fail-on-regression 5
	lacks "$output" "b than a"
	lacks "$output" "more boots"
}

# counted EDIT VARIANT...: two emulated boots of each, whose counts repeat, and a timed boot.
counted() {
	simulate-sweep noise=0 boots=2 runs=1 "${@:2}" |
		sed -E "s/unit=us/unit=instructions/; s/ cpu / cpu hypervisor=TCG /; $1
			s/^([0-9]+) begin.*/&\\n\\1 metric name=boot unit=s better=lower value=\\1/" | frame-records >log
}

@test "counts get verdicts from two emulated boots, and can pass the gate" {
	counted '' a:0 b:0.2 c:0.03 d:-0.1
	report 0 log --json --fail-on-regression 0.3
	is '[["slower",false],["same",false],["faster",false]]' "$overall.pairs[:3] | map([.verdict, .layout])"
	near 0.15 0.001 "$overall.pairs[0].low"
	is '["load1","load2"]' '.comparisons[0].overall_of'
	report 1 log --fail-on-regression 0.1
	holds "$output" "instructions for one operation, not time"
	lacks "$output" "more boot"
	lacks "$output" "did not repeat"
	counted '/^2 metric name=load2/s/value=.*/value=201/' a:0 b:0
	report 0 log --fail-on-regression 5
	holds "$output" "load2 (0.50%): these counts did not repeat"
	report 3 log --fail-on-regression 0.5
}

@test "no interval lets a time fall by more than all of it, and a gain has no sign" {
	printf '%s\n' k,v a,10 a,30 a,80 b,1 b,9 b,20 >in.csv
	report 0 in.csv --variant k --value v --better lower --json
	is true '.metrics[0].pairs[0] | .low > -100 and .high > 0'
	simulate-sweep a:0 b:-5 | sed -E '/name=load2 unit/s/lower/higher/; /^(2|4|6|8|10|12) metric name=load2/s/value=1/value=2/' |
		frame-records >log
	report 0 log
	grep -qE '^faster +b than a: overall by [0-9.]+%, load2 [0-9.]+%, load1 [0-9.]+%$' out
}

@test "with many variants, the JSON has only the baseline's pairs unless all are asked for" {
	mapfile -t variants < <(seq -f v%g:0 40)
	simulate-sweep boots=2 loads=1 "${variants[@]}" | frame-records >log
	report 0 log --json
	is 39 '.metrics[0].pairs | length'
	report 0 log --json --all
	is 780 '.metrics[0].pairs | length'
}
