#!/usr/bin/env bats
# The ready sweep trimming.ini, as far as the config step. Run by "make test-fragments".

load ../common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	ln -s "$(linux_tarball)" linux.tar.xz
}

@test "every shipped fragment takes effect on Debian's config, alone and with all the others" {
	sed -e 's/^source = .*/source = linux.tar.xz/' \
		-e "s|^config = .*|config = $(debian_linux 6.12)/config.xz|" \
		-e '/^config = /a options = DEBUG_INFO_BTF=n RUST=n GCC_PLUGINS=n' \
		"$BUILD/sweeps/trimming.ini" >s.ini
	printf '%s\n' '[variant all]' 'from = trim' 'ablation = none' >>s.ini
	bootvet build s.ini --config-only --json >out || { jq -r '.variants[].reason' out >&2 && false; }

	shipped=$(basename -s .config "$TOP"/configs/fragments/* | sort)
	same "$shipped" "$(jq -r '.variants[:-1][].fragments[] | select(.effect).name' out | sort)"
	same "$shipped" "$(jq -r '.variants[-1].fragments[] | select(.effect).name' out | sort)"
	# No symbol is misspelt, and no fragment undoes another.
	same '' "$(jq -r '.variants[] | .notes[], .cautions[]' out | grep -e "doesn't have" -e overrides)"
	same 'no-mitigations no-lsm no-memcg no-hardening no-vmap-stack no-tracing' \
		"$(jq -r '.variants[-1].fragments[] | select(.lowers_security).name' out | xargs)"
}
