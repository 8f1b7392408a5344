#!/usr/bin/env bats
# CSVs as people save them: the same result as a clean file, or a message that names the cause.
load ../common
load ../report/common

columns=(--variant kernel --value seconds --boot boot)

clean() {
	printf '%s\n' boot,kernel,seconds 1,old,1210.5 1,old,1212.25 2,né,1100.125 3,old,1211 \
		4,né,1101.75 5,old,1209.5 6,né,1099.5 7,old,1210.75
}

# as_clean: the CSV on stdin reads as the clean one does.
as_clean() {
	cat >in.csv
	clean >clean.csv
	report 0 clean.csv "${columns[@]}" --json
	local expected
	expected=$(jq -c '.metrics[] | del(.name)' out)
	report 0 in.csv "${columns[@]}" --json "$@"
	is "$expected" '.metrics[] | del(.name)'
}

# refused MESSAGE: the CSV on stdin is refused so.
refused() {
	cat >in.csv
	report 2 in.csv "${columns[@]}" "${@:2}"
	holds "$output" "$1"
}

@test "quotes hold delimiters, line ends and quotes, and lines are counted through them" {
	printf 'boot,kernel,seconds\r1, "a,""b""\r\nc" ,1\r\n2,5" disk,2\n3,"x"y",3\n' >in.csv
	report 0 in.csv "${columns[@]}" --json
	is '["a,\"b\" c","5\" disk","x\"y"]' '[.metrics[0].variants[].name | gsub("\\s"; " ")]'
	{ cat in.csv && printf '4,"open,4\n5,b,5\n'; } >open.csv
	refused in.csv:6: <open.csv
}

@test "the boot is the sample, and without --boot the report says what it assumes" {
	clean >in.csv
	report 0 in.csv "${columns[@]}" --json
	is '["seconds",["old",4,"né",3],"faster"]' \
		'.metrics[0] | [.name, [.variants[] | .name, .boots], .pairs[0].verdict]'
	is 1210.65625 '.metrics[0].variants[0].mean'
	report 0 in.csv --variant kernel --value seconds
	holds "$output" "Each row is taken as an independent sample"
	holds "$output" "Lower is taken as better"
	report 0 in.csv "${columns[@]}" --better higher --baseline né --json
	is '["né","faster"]' '.metrics[0].pairs[0] | [.a, .verdict]'
}

@test "delimiters and decimal marks" {
	clean | tr , ';' | as_clean
	clean | tr , '\t' | as_clean
	clean | tr , '|' | as_clean
	clean | sed 's/,/   /g; 1s/^/# /' | as_clean
	clean | tr ,. ';,' | as_clean
	clean | tr ,. ';,' | sed -E 's/;1([0-9]{3})/;1.\1/' | as_clean
	clean | sed -E 's/,1([0-9]{3}.*)/,"1,\1"/' | as_clean
	clean | sed -E 's/[^,]+/ "&" /g; s/\./,/' | as_clean
}

@test "encodings and line ends" {
	{ printf '\xef\xbb\xbf' && clean; } | sed 's/$/\r/' | as_clean
	clean | tr '\n' '\r' | as_clean
	clean | tr , '\t' | iconv -f UTF-8 -t UTF-16 | as_clean
	clean | head -c -1 | as_clean
}

@test "a byte that is not UTF-8 costs that one character, and its line is named" {
	clean | LC_ALL=C sed '1s/$/,note/; 3s/$/,caf\xe9/' | as_clean
	clean | LC_ALL=C sed 's/old/\xc3\xa9t\xe9/; $a 8,\xc3\xa9t\xe8,1' >in.csv
	report 0 in.csv "${columns[@]}" --json
	holds "$output" 'in.csv:2: a byte is not UTF-8'
	is '["ét?",4,"né",3,"ét?",1]' '[.metrics[0].variants[] | .name, .boots]'
	clean | iconv -f UTF-8 -t WINDOWS-1252 >in.csv
	report 0 in.csv "${columns[@]}" --json
	is '["old",4,"n?",3]' '[.metrics[0].variants[] | .name, .boots]'
}

@test "titles, empty rows, repeated headers and totals" {
	{ printf 'sep=,\nBuild times; by kernel, in seconds\n\n' && clean; } | as_clean
	clean | sed 's/$/,,\n,,,,\n/' | as_clean
	clean | sed '1s/.*/Boot , KERNEL,Seconds/; 5i boot,kernel,seconds' | as_clean
	{ clean && printf 'Total,,9355\n# the end, at last\n8,old,\n9,né,NA\n'; } | as_clean
	holds "$(jq -r '.warnings[]' out)" "2 rows of in.csv with no value (lines 12, 13)"
}

@test "a repeated column name matters only where it is ambiguous" {
	clean | sed '1s/$/,note,note/; 2,$s/$/,x,y/' | as_clean
	clean | sed -E 's/[^,]*$/&,&/' | as_clean
	clean | sed '1s/$/,seconds/; 2,$s/$/,7/' | refused 'in.csv:2: columns 3 and 4 are both named "seconds"'
	clean | sed '1s/$/,seconds/; 2,$s/$/,7/' | as_clean --value '#3'
}

@test "1,234 is settled by the column or by the user, never by a guess" {
	printf '%s\n' boot,kernel,seconds '1,a,"1,234"' 2,b,987 | refused 'in.csv:2: "1,234" is ambiguous'
	report 0 in.csv "${columns[@]}" --decimal point --json
	is 1234 '.metrics[0].variants[0].mean'
	report 0 in.csv "${columns[@]}" --decimal comma --json
	is 1.234 '.metrics[0].variants[0].mean'
	printf '%s\n' 'boot;kernel;seconds' '1;a;1.234' '2;b;987' | refused "--decimal"
}

@test "what can't be read is named with its line" {
	clean | sed '4s/$/ s/' | refused 'in.csv:4: "1100.125 s" in column "seconds" is no number'
	clean | tr . , | refused "in.csv:2: the row has 4 cells and the header 3"
	clean | sed '3s/old//' | refused 'in.csv:3: the row has a value but no "kernel"'
	clean | sed '5s/old/"old/' | refused "in.csv:5: a quote opens here"
	clean | sed '1s/seconds/second/' | refused 'no column "seconds"; did you mean "second"?'
	clean | refused 'no variant "olde"; did you mean "old"?' --baseline olde
	clean | head -1 | refused "no row with a value"
	refused "is empty" </dev/null
	printf 'PK\3\4' | refused "save the sheet as CSV"
	report 2 in.csv
	holds "$output" "--variant COLUMN"
}

@test "machines, job counts and units are not pooled" {
	for column in host jobs unit; do
		clean | sed "1s/$/,$column/; 2,5s/$/,4/; 6,\$s/$/,8/" |
			refused "in.csv:6: \"$column\" is \"8\" here and \"4\" above"
	done
	report 0 in.csv "${columns[@]}" --metric unit --json
	is '["4","8"]' '[.metrics[].name]'
}

@test "names that only look alike are pointed out" {
	clean | sed '3s/old/Old./; 4s/né/ne\xcc\x81/' >in.csv
	report 0 in.csv "${columns[@]}" --json
	is 2 '[.warnings[] | select(contains("look alike"))] | length'
}

@test "boot numbers give the order of time; blocks of variants give none" {
	clean | sort -t, -k2,2r -s | sed '/^boot/d; 1i boot,kernel,seconds' | as_clean
	is true '.metrics[0].drift.change < 0'
	report 0 in.csv --variant kernel --value seconds
	holds "$output" "drift can't be measured"
}

@test "the unit settles which values are better, or the user is asked" {
	while IFS=: read -r name expected; do
		clean | sed "1s|seconds|$name|" >in.csv
		if [ "$expected" = ask ]; then
			report 2 in.csv --variant kernel --value "$name"
			holds "$output" "give --better lower or --better higher"
		else
			report 0 in.csv --variant kernel --value "$name" --json
			same "$name $expected" "$name $(jq -r '.metrics[0].better' out)"
		fi
	done <<-EOF
		bogo ops/s:higher
		bogo ops/s (real time):higher
		MB/s:higher
		requests per second:higher
		IOPS:higher
		time(sec):lower
		time/s:lower
		ns/op:lower
		latency_µs:lower
		score:ask
		value:ask
		faults/s:ask
		instructions/s:ask
	EOF
	clean | sed '1s/$/,unit/; 2,$s|$|,MB/s|' >in.csv
	report 0 in.csv "${columns[@]}" --json
	is '"higher"' '.metrics[0].better'
}

@test "rows of means and deviations are no samples" {
	{ clean && printf '%s\n' mean,old,1210.8 StDev,old,0.9 max,né,1101.75 ,stddev,1; } | as_clean
	holds "$(jq -r '.warnings[]' out)" "4 rows of in.csv with a total, a mean, a stdev or the like"
	clean | sed '1s/$/,statistic/; 2,$s/$/,mean/' | as_clean
	clean | sed 's/old/std/' >in.csv
	report 0 in.csv "${columns[@]}" --json
	is '[4,3]' '[.metrics[0].variants[].boots]'
}

@test "times as clocks show them, and a cell like a record's mark" {
	clean | sed -E 's/,121([0-9].*)/,20:1\1/; s/,1209.5/,0:20:09.5/; s/,110(.*)/,18m2\1s/
		s/,1099.5/,18:19.50/' | as_clean
	clean | sed '3s/1212.25/20:72/' | refused '"20:72" in column "seconds" is no number'
	clean | sed '1s/$/,note/; 3s/$/,@BV1 sent it/' | as_clean
}

@test "a copy of a file counts once" {
	clean | tee one.csv >two.csv
	report 0 one.csv two.csv "${columns[@]}" --json
	is '[4,3,"left out two.csv, which holds the same as one.csv"]' \
		'[.metrics[0].variants[].boots, .warnings[]]'
}

@test "several files and a pipe" {
	clean | head -4 >one.csv
	clean | sed 2,4d | tr , ';' >two.csv
	report 0 one.csv two.csv ./one.csv "${columns[@]}" --json
	is '[4,3]' '[.metrics[0].variants[].boots]'
	report 0 <(clean) "${columns[@]}" --json
	is '[4,3]' '[.metrics[0].variants[].boots]'
}

@test "the report's own CSV reads back to the same figures" {
	simulate-sweep extras=1 a:0 b:-3 | sed '/name=load2/s/=lower/=higher/; /^4 cpu/a 4 exclude' |
		frame-records >log
	figures='[.metrics[] | [.name, .unit, .better, .role, .anova, .drift, .pairs[0].p]]'
	report 0 log --json
	expected=$(jq -c "$figures" out)
	bootvet report log --format csv >in.csv
	report 0 in.csv --variant variant --value value --metric metric --boot slot --json
	is "$expected" "$figures"
}
