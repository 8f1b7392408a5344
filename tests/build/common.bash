# shellcheck shell=bash
# The small kernel tree beside this file, as "linux" in the test's folder: `load ../build/common`.

setup() {
	need kconfig-conf
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$TOP/tests/build/tree" linux
	export BOOTVET_CACHE=$PWD/cache CCACHE_DIR=$PWD/ccache HOLD=$PWD/hold
	export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@invalid
}

# sweep LINE...: s.ini, with those lines under [variant a].
sweep() {
	printf '%s\n' '[sweep]' 'source = linux' '[variant a]' "$@" >s.ini
}

# build STATUS [OPTION...]: leaves the result in out.json, and the messages in messages.
build() {
	local status=0
	bootvet build s.ini --json "${@:2}" >out.json 2>messages || status=$?
	same "$1" $status || ! cat messages >&2
}

# facts FILTER: of each variant, with spaces between.
facts() {
	jq -r "[.variants[] | $1] | flatten | map(tostring) | join(\" \")" out.json
}

# fact VARIANT FILTER
fact() {
	facts "select(.name == \"$1\") | $2"
}

config_of() { cat "$(fact "$1" .config_file)"; }

# program NAME LINE...: a shell script that is first on the PATH.
program() {
	mkdir -p bin
	printf '%s\n' '#!/bin/sh' "${@:2}" >"bin/$1"
	chmod +x "bin/$1"
	PATH=$PWD/bin:$PATH
}

needs() {
	bootvet scan --json "$(fact "$1" .kernel)" | jq -r '.needs | join(" ")'
}

# snapshot FOLDER: changes when anything in it is written to, or linked to.
snapshot() {
	find "$1" -printf '%p %s %T@ %C@\n' | sort | sha256sum
}

# patch_that FILE SED_SCRIPT: prints a patch for the tree.
patch_that() {
	sed "$2" "linux/$1" | diff -u --label "a/$1" --label "b/$1" "linux/$1" - || [ $? -eq 1 ]
}

# with_mounted FILE PLACE COMMAND...: as root, in a namespace of its own where the file hides that place.
with_mounted() {
	# shellcheck disable=SC2016 # for the inner shell
	unshare --map-root-user --mount sh -c 'mount --bind "$1" "$2" && shift 2 && exec "$@"' - "$@"
}

need_mounts() {
	with_mounted linux linux true 2>/dev/null || skip 'this machine allows no mount namespace'
}
