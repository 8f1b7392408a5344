# shellcheck shell=bash
# Minimal Debian systems, each made for one test and thrown away: `load ../distributions/root`.

# in_debian SUITE root|user PACKAGES <SCRIPT: runs it at home, among the files in given/, as root or
# as a user who may use sudo. The system has apt and those packages, from this machine's mirror.
# The script must leave report.json, which is copied out.
in_debian() (
	local home=/home/user log=$BUILD/${BATS_TEST_FILENAME##*/}-$BATS_TEST_NUMBER.log
	[ "$2" = user ] || home=/root
	# shellcheck source=tools/common.sh
	. "$TOP/tools/common.sh"
	cat >given/script
	# /dev/pts is mounted anew, since mmdebstrap 1.3 gives every terminal to user 5.
	# shellcheck disable=SC2016 # mmdebstrap gives its hooks the root as $1
	bootstrap mmdebstrap --variant=apt --format=null --include="passwd,sudo,$3" --dpkgopt=force-unsafe-io \
		--aptopt="$(apt_settings)" \
		--customize-hook='umount "$1/dev/pts" && mount -t devpts -o ptmxmode=666 none "$1/dev/pts"' \
		--customize-hook='chroot "$1" useradd -m user' \
		--customize-hook='echo "user ALL=NOPASSWD: ALL" >"$1/etc/sudoers.d/user"' \
		--customize-hook="sync-in given $home" \
		--customize-hook='chroot "$1" chown -R '"$2: $home" \
		--customize-hook='chroot "$1" env -i /sbin/runuser -l '"$2"' -c "bash -ex script"' \
		--customize-hook="download $home/report.json report.json" \
		"$1" /dev/null "deb $(debian_mirror) $1 main" 2>&1 | tee "$log"
	same ok "$(jq -r '.slots[].status' report.json)"
)

# Enters the test's folder, and puts a kernel and its sweep, s.ini, into given/.
give_a_sweep() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir given
	cp -r "$(generic_kernel)"/{bzImage,lib} given
	printf '%s\n' '[sweep]' 'boots = 1' 'loads = syscall' 'work = 0.01' 'idle.window = 0' \
		'[variant tiny]' 'kernel = bzImage' >given/s.ini
}
