# shellcheck shell=bash
# The first byte holds the options of ../fuzz_csv.c.

rows() {
	echo variant,value,boot,metric,unit,better,role,left_out,host
	for boot in 1 2 3 4 5 6; do
		name=a
		((boot % 2)) || name=b
		echo "$name,$((100 + boot % 2 * 9)).$boot,$boot,fork,us,lower,,,h"
		echo "$name,1$boot.25,$boot,copy,MB/s,higher,,,h"
	done
}

{ printf '\x03' && rows; } >commas
{ printf '\x2f\xef\xbb\xbfA title\r\n\r\n' && rows | tr ,. ';,' | sed 's/$/\r/'; } >semicolons
{ printf '\x01' && rows | tr , '\t' | iconv -t UTF-16; } >utf-16
{ printf '\x03' && rows && printf '<next>' && rows | sed 's/^a/A/'; } >two-files
printf '\x10name time\na  1e3\na 1001\nb 990\nb 991\n' >spaces
printf '%b\n' '\0variant|value' '"a ""x"""|"1,234.5"' "a|1'200.5" 'a|1 210' '# remark' 'b\xe9|NA' \
	'b\xe9|1190' 'variant|value' 'b\xe9|1180' 'Total|99' >untidy
printf '%b\n' '\x90name,elapsed,run' a,1:19.74,1 a,1m20.1s,2 b,0:01:18,1 b,1:18,2 b,0.1,stdev >clocks

# shellcheck source=tests/pastes.bash
. "$TOP/tests/pastes.bash"
for tool in hyperfine_json perf_stat stress_ng_yaml unixbench_report lmbench_results; do
	{ printf '\x40' && $tool 1 && printf '<next>' && $tool 2; } >"$tool.txt"
done
