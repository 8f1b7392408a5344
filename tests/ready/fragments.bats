#!/usr/bin/env bats
# Every shipped fragment and build key on real trees, as far as the config step: make test-fragments.

load ../common

OLD_TREE=$(linux_tarball)
OLD_CONFIG=$(debian_linux 6.12)/config.xz
NEW_LINUX_TARBALL=${NEW_LINUX_TARBALL:-$(debian_linux newest)/linux.tar.xz}
NEW_LINUX_CONFIG=${NEW_LINUX_CONFIG:-$(debian_linux newest)/config.xz}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

configure() {
	bootvet build s.ini --config-only --json >out || { jq -r '.variants[].reason // empty' out >&2 && false; }
}

# start TREE CONFIG: s.ini, which accepts in bootvet's own words what this machine's tools would lose.
start() {
	[[ -e $1 && -f $2 ]] || { echo 'set NEW_LINUX_TARBALL and NEW_LINUX_CONFIG' >&2 && false; }
	printf '%s\n' '[sweep]' "source = $1" "config = $2" >s.ini
	printf '%s\n' '[variant gcc]' '[variant thin]' 'lto = thin' | cat s.ini - >probe.ini
	bootvet build probe.ini --config-only --json >out || [ $? -eq 1 ]
	lost=$(jq -r '.variants[].reason // empty' out | grep -oP 'write "options = \K[^"]*' | xargs -n1 | sort -u | xargs)
	echo "# accepted: ${lost:-nothing}" >&3
	printf '%s\n' "options = ${lost:-none}" '[variant base]' >>s.ini
}

value_in() { grep -E "^CONFIG_($2)=" "$(jq -r ".variants[] | select(.name == \"$1\").config_file" out)" | xargs; }

# all_configure TREE CONFIG [LINE...]
all_configure() {
	start "$1" "$2"
	shipped=$(basename -s .config "$TOP"/configs/fragments/* | sort | xargs)
	printf '%s\n' '[variant trim]' 'ablation = alone' "fragments = $shipped" \
		'[variant all]' "fragments = $shipped" \
		'[variant tiny]' 'config = tinyconfig tiny' \
		'[variant v3]' 'march = v3' 'optimize = 3' \
		'[variant native]' 'march = native' 'optimize = s' \
		'[variant thin]' 'lto = thin' "${@:3}" >>s.ini
	configure
	same "$shipped $shipped" "$(jq -r '.variants[].fragments[] | select(.effect).name' out | xargs)"
	same '' "$(jq -r '.variants[] | .notes[], .cautions[]' out | grep -e "doesn't have" -e overrides)"
	same '' "$(value_in all 'CPU_MITIGATIONS|PREEMPT_DYNAMIC|UBSAN|STACKPROTECTOR|KVM|FTRACE')"
	same "$(value_in base 'MITIGATION_.*')" "$(value_in thin 'MITIGATION_.*')"
}

@test "every fragment and key configures on Linux 6.12, from Debian's config" {
	all_configure "$OLD_TREE" "$OLD_CONFIG"
	same CONFIG_PREEMPT_NONE=y "$(value_in all 'PREEMPT(_NONE|_VOLUNTARY|_LAZY)?')"
}

@test "every fragment and key configures on the newer Linux, from its distribution's config" {
	all_configure "${NEW_LINUX_TARBALL:-}" "${NEW_LINUX_CONFIG:-}" \
		'[variant train]' 'lto = thin' 'profile = autofdo' '[variant blocks]' 'from = train' 'profile = propeller'
	[[ $(value_in all 'PREEMPT(_NONE|_VOLUNTARY|_LAZY)?') == CONFIG_PREEMPT_@(NONE|LAZY)=y ]]
}
