#!/usr/bin/env bats
# The package, in a minimal Debian system that is made for it and thrown away.

load ../common
load ../distributions/root

setup() {
	give_a_sweep
	deb=$(echo "$BUILD"/bootvet_*_amd64.deb)
}

@test "lintian accepts the package" {
	lintian --fail-on error,warning "$deb"
}

@test "the package has the changelog under the name that the pages link to" {
	dpkg -x "$deb" root
	cmp "$TOP/CHANGELOG.md" "$(find root/usr/share/doc -name CHANGELOG.md)"
}

@test "installed from the package, it runs a sweep as an ordinary user" {
	cp "$deb" given
	in_debian "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" user apt <<-'EOF'
		sudo apt-get -qq update
		sudo apt-get -qq install --no-install-recommends ./bootvet_*.deb >/dev/null
		bootvet check bzImage --cpu x86-64
		bootvet run s.ini -o uefi --loader systemd-boot
		bootvet run s.ini -o out --json >report.json
	EOF
}

@test "the package's sources give the same programs offline, elsewhere and with other flags" {
	dpkg -x "$deb" root
	tar -xf root/usr/share/bootvet/sources/bootvet.tar.gz
	umask 077
	TZ=Asia/Tokyo BOOTVET_CACHE=$PWD/no-cache unshare --map-root-user --net env -u MAKEFLAGS \
		make -C bootvet -j"$(nproc)" SOURCES="$PWD/root/usr/share/bootvet/sources" \
		CFLAGS='-O0 -march=x86-64-v2' >log
	for part in root/usr/lib/bootvet/{init,probes,busybox,*.efi}; do
		cmp "$part" "bootvet/build/${part##*/}"
	done
}
