#!/usr/bin/env bats
# Other tools' output, as people paste it, through cpu, check and idle.

load ../common
load ../pastes
load ../idle/idle

# answers STATUS ARGUMENT...: runs a command, for "is" to look at.
answers() {
	local got=0
	bootvet "${@:2}" --json >out.json 2>err || got=$?
	same "$1" "$got"
}
cpu() { answers "$1" cpu --cpu "$2"; }
check() { answers "$1" check "${@:2}"; }

# in_any_wrapping FILE COMMAND...: mail, Markdown, Windows and a terminal change nothing.
in_any_wrapping() {
	cp "$1" plain
	cp plain pasted
	bootvet "${@:2}" pasted --json >plain.json || [ $? != 2 ]
	sed 's/^/> > /' plain >mail
	{ printf '%s\n' 'This is what I get:' '```' 'me@box:~$ sudo tool' && cat plain && echo '```'; } >fence
	sed 's/$/\r/' plain | iconv -t UTF-16 >windows
	sed 's/.*/\x1b[1;32m&\x1b[0m  /' plain >terminal
	for form in mail fence windows terminal; do
		cp $form pasted
		bootvet "${@:2}" pasted --json 2>/dev/null | diff plain.json -
	done
}

@test "a partial list of flags is not taken for the whole" {
	whole_cpuinfo >whole
	cpu 0 whole
	is '[3,skylake,false]' '.level, .march, .partial'
	for edit in 's/ cx16.*/ cx>/' 's/ pni.*/ .../' 's/ pat.*//' 's/ fma.* aes/ [...]/' \
		's/ fsgsbase.*invpcid//'; do
		sed "$edit" whole >cut.txt
		cpu 3 cut.txt
		is '[null,null,true]' '.level, .march, .partial'
	done
	inxi_short >inxi
	cpu 3 inxi
	is '[true,true]' '.partial, (.features | contains(["lm", "cmov", "avx2"]))'
	holds "$(bootvet cpu --cpu inxi)" "the list is partial"
}

@test "what is missing before the cut is absent all the same" {
	whole_cpuinfo | sed 's/ fma//; s/ movbe//; s/ lahf_lm.*/ lahf_lm cpuid_fault >/' >cut.txt
	cpu 0 cut.txt
	is '[2,true,true,false]' '.level, .partial, (.unknown | any(. == "bmi2"), any(. == "movbe"))'
	{ whole_cpuinfo && whole_cpuinfo | sed '/^bugs/d; s/ pni.*//'; } >second-cut
	cpu 0 second-cut
	is '[3,skylake,false]' '.level, .march, .hybrid'
}

@test "ld.so gives the level, and no more" {
	loader_help >help
	cpu 0 help
	is '[ld.so,2,x86-64-v2,true]' '.source, .level, .march, (.unknown | any(. == "bmi2"))'
	in_any_wrapping help cpu --cpu
	head -3 help >cut.txt
	cpu 3 cut.txt
	sed 's/ (.*//' help >first
	cpu 0 first
	is 1 .level
	/lib64/ld-linux-x86-64.so.2 --help >real
	grep -q glibc-hwcaps real || skip "this glibc lists no levels"
	cpu 0 real
	is "$(bootvet cpu --json | jq .level)" .level
}

@test "GCC's options count, and its name for the CPU proves nothing" {
	gcc_target >target
	cpu 0 target
	is '[gcc,2,sandybridge]' '.source, .level, .march'
	in_any_wrapping target cpu --cpu
	sed 's/sandybridge/skylake/' target >pentium
	cpu 0 pentium
	is '[2,x86-64-v2]' '.level, .march'
	head -1 pentium >name
	cpu 3 name
	gcc -Q --help=target -march=x86-64 >default
	cpu 2 default
	for march in core2 btver2 bdver2 haswell skylake-avx512 znver3; do
		gcc -Q --help=target -march=$march >real
		cpu 0 real
		is "[$march,$(bootvet cpu --cpu $march --json | jq .level)]" '.march, .level'
	done
}

@test "a config alone can fail, and never passes" {
	printf '%s\n' CONFIG_X86_64=y CONFIG_MAMD_CPU_V3=y >config
	check 1 config --cpu btver2
	is '[config,[bmi2],3]' '.format, .missing, .declared.level'
	in_any_wrapping config check --cpu btver2
	gzip -k config
	check 1 config.gz --cpu btver2
	check 1 - --cpu btver2 <config
	check 3 config --cpu znver1
	echo CONFIG_X86_NATIVE_CPU=y >config
	check 3 config --cpu core2
	is true '.reason | contains("whichever CPU built")'
	echo CONFIG_X86_32=y >config
	check 2 config
}

@test "an oops names the instruction, its feature and what to rebuild" {
	oops >log
	check 1 log
	is '[movbe,mix_bits,[mixer],[movbe]]' '.instruction, .symbol, .modules, .needs'
	is true '.fix | startswith("rebuild the module mixer")'
	in_any_wrapping log check
	check 1 log --cpu core2
	is true '.fix | contains("-march=core2")'
	{ oops '<0f> 0b' && oops $'<0f> 38\nf0 07' | sed 's/ .mixer.//'; } >two
	check 1 two
	is '[movbe,[]]' '.instruction, .modules'
}

@test "an oops with another cause blames no feature" {
	for edit in 's/<0f> 38/<0f> 0b/' 's/invalid opcode/general protection fault/' 1d 's/ 38 f0.*//'; do
		oops | sed "$edit" >log
		check 3 log
		is '[]' .missing
	done
	oops | head -2 >log
	check 2 log
	holds "$(cat err)" 'no "Code:" line'
}

@test "turbostat's intervals are averaged" {
	turbostat_output >output.txt
	idle 0 output.txt
	is '[pass,warn,native,0x60,142,2]' \
		'.core_verdict, .package_verdict, .table, .deepest_hint, .cpu.model_id, .cpu.cpus'
	is '[0.65,0.98,2.5,none]' '.packages[0].residency.PC3, .cores[0].deep, .watts.package, .packages[0].limit'
	says "stuck in PC3"
	in_any_wrapping output.txt idle
	tail -8 output.txt | expand | sed 's/^/Jan 02 03:04:05 box turbostat[7]: /' >journal
	idle 0 journal
	says "stuck in PC3"
	cut -f1-14 output.txt >narrow
	idle 0 narrow
	is unknown .package_verdict
}

@test "cpupower idle-info is a capture, and two make a window" {
	idle_info >output.txt
	idle 0 output.txt
	is '[native,0x60,teo,[2],0.75]' \
		'.table, .deepest_hint, .governor, .states[2].disabled_on, .states[3].idle_share'
	in_any_wrapping output.txt idle
	idle_info 9000 >later
	idle 0 output.txt later
	is '[window,1]' '.span, .states[3].idle_share'
}

@test "cpupower monitor is not believed where it lacks the deepest counters" {
	monitor_table >output.txt
	idle 3 output.txt
	findings ''
	is '[null,0.9898,0.02]' '.cores[0] | .deep, .asked_deep, .busy'
	in_any_wrapping output.txt idle
	sed -E 's/  1.00\|  1.00\| (9..00)$/ \1|  0.00|  0.00/' output.txt >shallow
	idle 0 shallow
	says "They idle in C1 only, though C10 is offered."
}

@test "powertop, alone and as before and after" {
	powertop_table >after
	idle 0 after
	is '[pass,pass,0.92,0.7]' '.verdict, .package_verdict, .cores[0].deep, .packages[0].deep'
	in_any_wrapping after idle
	sed 's/70.0%/ 0.0%/; s/\./,/g' after >before
	idle 0 before after
	is '[warn,pass]' '.before.package_verdict, .package_verdict'
	holds "$(jq -r '.before.findings[].message' out.json)" "stuck in PC3"
}

@test "pmc_core tells how deep the package went, and nothing of the cores" {
	pmc_core >output.txt
	idle 0 output.txt
	is '[unknown,warn]' '.core_verdict, .package_verdict'
	says "never been below PC2 since boot"
	in_any_wrapping output.txt idle
	pmc_core 70 >deep
	idle 3 deep
	says "reached PC8"
	sed 's/5000/6000/' deep >later
	idle 0 deep later
	says "never been below PC2 between the two readings"
	idle 2 later deep
	grep -v C8 deep >lost
	idle 3 lost
	findings ''
}

@test "two readings in one paste are refused" {
	for tool in turbostat_output monitor_table powertop_table pmc_core; do
		{ $tool && echo "and after the update:" && $tool; } >both
		idle 2 both
		holds "$(cat err)" "a second reading"
	done
	{ turbostat_output | tail -4 && echo "after:" && turbostat_output | tail -4; } >both
	idle 2 both
	{ idle_info && idle_info 9000; } >both
	idle 2 both
}

@test "cat's output counts beside a capture" {
	window states='C1_ACPI:0x0:1:9 C2_ACPI:0x21:127:90'
	{ grep cpu0/cpuidle b && echo '$ cat /proc/cpuinfo' && whole_cpuinfo; } >pasted
	printf '%s\n' 'me@box:~$ cat /proc/cmdline' 'quiet nohz=off' >>pasted
	idle 1 pasted
	is 142 .cpu.model_id
	findings 'cmdline-limit/warn acpi-fallback/fail'
	same '' "$(cat err)"
}

@test "a capture that was cut off does not fail" {
	window states='C1_ACPI:0x0:1:9 C2_ACPI:0x21:127:10 C3_ACPI:0x60:1048:80'
	sed '/state3/,$d' b >cut.txt
	idle 0 cut.txt
	says "may have been cut off"
	printf '%s' "$(sed '/state3.desc/q' b | sed '$s/0$//')" >cut.txt
	idle 0 cut.txt
	holds "$(cat err)" "may be cut short"
}

@test "the cases shaped like public reports" {
	need_data
	cp "$DATA"/reports/* "$DATA/idle/adl0.turbostat.txt" .
	for file in inxi flags-cut flags-first-row; do
		cpu 3 $file.txt
		is '[null,true]' '.level, .partial'
	done
	cpu 0 ld-so.txt
	is 2 .level
	cpu 0 gcc-target.txt
	is '[2,ivybridge]' '.level, .march'
	check 0 "$(generic_kernel)/bzImage" --cpu ld-so.txt
	check 3 "$(v3_kernel)/bzImage" --cpu ld-so.txt
	check 3 "$(v3_kernel)/bzImage" --cpu inxi.txt
	check 1 "$(v3_kernel)/bzImage" --cpu gcc-target.txt
	check 1 oops.txt
	is '[shlx,table_init,[extra],[bmi2]]' '.instruction, .symbol, .modules, .needs'
	check 1 declared.config --cpu ivybridge
	check 3 declared.config --cpu haswell
	idle 0 cpupower-idle-info.txt
	is '[intel_idle,acpi,0x21]' '.driver, .table, .deepest_hint'
	idle 0 cpupower-monitor.txt
	says "C1 only, though C6 is offered"
	idle 0 powertop.txt
	is pass .core_verdict
	says "stuck in PC2"
	idle 0 pmc-core.txt
	says "never been below PC3"
	idle 2 two-machines.txt
	idle 0 with-cpuinfo.txt
	is '[acpi,186]' '.table, .cpu.model_id'
	same '' "$(cat err)"
	idle 0 adl0.turbostat.txt
	says "stuck in PC3"
	for case in 'rate:bogo ops/s:10' summary-rows:seconds:2 elapsed:elapsed:2; do
		IFS=: read -r file column percent <<<"$case"
		answers 0 report "$file.csv" --variant kernel --value "$column"
		is "[faster,$percent]" '.metrics[0].pairs[0] | .verdict, (.change | fabs | round)'
	done
}
