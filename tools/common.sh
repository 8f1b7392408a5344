# shellcheck shell=bash
# What the scripts in this folder share. Source it.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${BOOTVET_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bootvet}
export top cache

# Debian keeps depmod and mkfs.fat outside an ordinary user's PATH.
PATH=$PATH:/usr/sbin:/sbin

say() {
	printf '%s\n' "$*" >&2
}

die() {
	say "${0##*/}: $*"
	exit 2
}

# lock NAME: one process at a time fills that part of the cache. Held until the script ends.
lock() {
	local fd
	mkdir -p "$cache/locks"
	exec {fd}>"$cache/locks/$1"
	flock "$fd"
}

# steady_tar ARGUMENT...: prints a compressed archive that depends on the files' contents alone.
steady_tar() {
	tar -c --sort=name --mtime=@1000000000 --owner=0 --group=0 --numeric-owner --mode=go=rX,u+w "$@" |
		gzip -n
}

# Prints apt, dnf, pacman or other. The commands don't tell: each distribution has the others'.
packager() {
	local family
	# shellcheck source=/dev/null
	family=$(. /etc/os-release && echo " $ID ${ID_LIKE:-} ") || true
	case ${BOOTVET_PACKAGER:-$family} in
	apt | *' debian '* | *' ubuntu '*) echo apt ;;
	dnf | *' fedora '* | *' rhel '*) echo dnf ;;
	pacman | *' arch '*) echo pacman ;;
	*) echo other ;;
	esac
}

# Where Debian's archive is: as the user says, as this system has it, or as debootstrap has it.
debian_mirror() {
	local mirror=${DEBIAN_MIRROR:-}
	# shellcheck disable=SC2016 # apt expands it
	[ -n "$mirror" ] || mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	[ -n "$mirror" ] || mirror=$(sed -n 's/^DEF_MIRROR="\(.*\)"$/\1/p' "$(command -v debootstrap)")
	[ -n "$mirror" ] || die "no mirror of Debian is known; install debootstrap, or set DEBIAN_MIRROR"
	echo "$mirror"
}

# How this system's apt reaches its mirrors, such as by a proxy, for a root that is to do the same.
apt_settings() {
	apt-config dump | grep -E '^Acquire::(Check-|https?::Proxy)' || true
}

# bootstrap COMMAND...: the mmdebstrap of Debian 13 fails if it finds no free file descriptor
# below 10, and bats holds several.
bootstrap() { "$@" </dev/null 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-; }

# private_apt SUITE apt-get|apt-cache ARGUMENT...: on package lists of our own. SUITE is one of
# Debian's, or "system" for this system's own sources. It needs no root rights and leaves the
# system's lists and settings alone.
private_apt() {
	local own=$cache/apt/$1
	"$2" -o "Dir::Etc::SourceList=/dev/null" -o "Dir::Etc::SourceParts=$own/sources" \
		-o "Dir::State::Lists=$own/lists" -o "Dir::State::status=$own/status" \
		-o "Dir::State::extended_states=$own/states" -o "Dir::Cache=$own/cache" \
		-o "APT::Sandbox::User=$(id -un)" -o APT::Architecture=amd64 -o Acquire::Languages=none "${@:3}"
}

# This system's sources, with their source packages.
system_sources() {
	local file
	for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.list; do
		[ -f "$file" ] || continue
		sed -nE 's/^[[:space:]]*deb[[:space:]](.*)/deb \1\ndeb-src \1/p' "$file"
	done >"$1/derived.list"
	for file in /etc/apt/sources.list.d/*.sources; do
		[ -f "$file" ] || continue
		sed -E 's/^Types:.*/Types: deb deb-src/' "$file" >"$1/${file##*/}"
	done
}

# private_apt_update SUITE: makes those lists, or refreshes them if they are an hour old.
private_apt_update() (
	own=$cache/apt/$1
	lock "apt-$1"
	[ -z "$(find "$own/fresh" -mmin -60 2>/dev/null)" ] || exit 0
	rm -rf "$own/sources"
	mkdir -p "$own/sources" "$own/lists/partial" "$own/cache/archives/partial"
	touch "$own/status"
	if [ "$1" = system ]; then
		system_sources "$own/sources"
	else
		mirror=$(debian_mirror) || exit
		echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" \
			>"$own/sources/debian.list"
	fi
	# A third party's repository may have no source index. What we need is checked when fetched.
	if private_apt "$1" apt-get -qq --error-on=any update >"$own/update.log" 2>&1; then
		touch "$own/fresh"
	fi
)

# find_kernel_package PATTERN SUITE...: prints the first suite with a package "linux-..." whose
# whole name matches, and the newest such package.
find_kernel_package() {
	local suite package
	for suite in "${@:2}"; do
		private_apt_update "$suite"
		if package=$(private_apt "$suite" apt-cache search --names-only '^linux-' | cut -d ' ' -f 1 |
			grep -xE "$1" | sort -V | tail -n 1); then
			echo "$suite $package"
			return
		fi
	done
	die "no package matches $1 in: ${*:2}; see $cache/apt/*/update.log"
}

# kernel_suites SERIES: where to look for Debian's Linux of that series, or for its "newest".
kernel_suites() {
	case $1 in
	newest) echo sid ;;
	6.1) echo system bookworm ;;
	6.12) echo system trixie ;;
	*) echo system sid ;;
	esac
}

# series_pattern SERIES
series_pattern() {
	[ "$1" = newest ] && echo '[0-9]+\.[0-9]+' || echo "${1//./\\.}"
}

# has_sum FILE SHA256
has_sum() {
	[ "$(sha256sum <"$1")" = "$2  -" ]
}

# release_archive PACKAGE: prints the path of the archive that sources.list names, fetched once.
release_archive() (
	read -r _ sum address < <(grep "^$1 " "$top/tools/sources.list")
	file=$cache/sources/${address##*/}
	lock "source-$1"
	if [ ! -f "$file" ]; then
		say "Fetching $address"
		curl -fsSL --create-dirs -o "$file.part" "$address" ||
			die "can't fetch it; download it elsewhere, and put it at $file"
		has_sum "$file.part" "$sum" || die "the download is not the release, by its checksum; try again"
		mv "$file.part" "$file"
	elif ! has_sum "$file" "$sum"; then
		die "$file is not the release at $address, by its checksum; delete it, and try again"
	fi
	echo "$file"
)
