#!/usr/bin/env bats
# What the README and docs/ show must work.

load ../common

setup() {
	PAGES=("$TOP"/{README,CHANGELOG}.md "$TOP"/docs/*.md)
	cd "$BATS_TEST_TMPDIR" || return
}

# blocks LANGUAGE PAGE: writes the page's code blocks in that language as PAGE-N.LANGUAGE.
blocks() {
	awk -v fence="\`\`\`$1" -v name="$(basename "$2" .md)" -v suffix="$1" '
		/^```/ { file = !file && $0 == fence ? name "-" ++count "." suffix : ""; next }
		file { print >file }' "$2"
}

# Each example of a command, in a code block or in --help, without its comment or redirection.
command_lines() {
	{
		awk '/^```/ { code = !code } code' "${PAGES[@]}"
		for command in $(bootvet --help | sed -nE 's/^  ([a-z]+) .*/\1/p'); do
			bootvet "$command" --help | sed -n 's/^example: //p'
		done
	} | sed -nE 's/^ *(- |\$ )?(sudo )?bootvet ([a-z][^#>|&;\\]*).*/\3/p'
}

# With --help last, a command checks its options and then does nothing.
@test "every command line in the docs has options that exist" {
	command_lines >lines
	[ "$(wc -l <lines)" -gt 20 ]
	while read -r line; do
		mapfile -t words < <(xargs -n 1 printf "%s\n" <<<"$line")
		bootvet "${words[@]}" --help >help || same "" "$line"
		grep -q '^usage: bootvet' help
	done <lines
}

@test "every link in the docs leads to a page and a heading that exist" {
	for page in "${PAGES[@]}"; do
		while IFS='#' read -r file heading; do
			target=$page
			[ -z "$file" ] || target=$(dirname "$page")/$file
			[ -e "$target" ] || same '' "$page: $file"
			[ -z "$heading" ] || sed -nE 's/^#+ //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' |
				grep -qxF -- "$heading" || same '' "$page: $file#$heading"
		done < <(grep -oP '\]\(\K(?!https?:)[^) ]+(?=\))' "$page")
	done
}

@test "the README lists every page" {
	for page in "$TOP"/docs/*.md; do
		holds "$(cat "$TOP/README.md")" "(docs/${page##*/}"
	done
}

@test "every make target in the docs exists" {
	env -u MAKEFLAGS make -C "$TOP" -pn clean | sed -n 's/^\.PHONY: //p' | tr ' ' '\n' >targets
	same '' "$(grep -ohP '(^|`)(sudo )?make \K(test|bench|demo|deb|fuzz|lint|install|[a-z]+-)[a-z-]*' "${PAGES[@]}" |
		sort -u | grep -vxFf targets)"
}

@test "the README's sweep runs, by the README's commands" {
	blocks ini "$TOP/README.md"
	blocks sh "$TOP/README.md"
	ln -s "$(generic_kernel)" generic
	ln -s "$(v3_kernel)" v3
	printf '%s\n' '[sweep]' 'boots = 1' 'loads = syscall' 'work = 0.01' 'idle.window = 0' |
		cat - README-1.ini >sweep.ini
	# The test kernels have no huge pages, and a tune that fails gives status 1.
	sed -i 's/^tune.thp = .*/tune.pin = 0/' sweep.ini
	# install is left to the tests that have a machine of their own.
	grep -h '^bootvet \(check\|run\|pack\|report\|explain\) ' README-*.sh | sed 's/^bootvet check [^#]*/& --cpu haswell /' >all.sh
	bash -e all.sh >output
	[ -s stick.img ]
	same 'ok ok ok ok' "$(bootvet report out/disk.img --json | jq -r '[.slots[].status] | join(" ")')"
}

@test "the page of keys is what the table gives" {
	bootvet help keys | diff - "$TOP/docs/keys.md"
}
