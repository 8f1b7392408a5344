#!/usr/bin/env bash
# usage: packages.sh check|install|list GROUP...
#        packages.sh carries SIGN
#
# Works from packages.list, with apt, dnf or pacman. "check" names the packages that those groups
# lack; "install" says so and installs them; "list" prints them all, present or not. "carries" fails
# if this distribution has no package for that sign. BOOTVET_PACKAGER chooses among the three.
set -euo pipefail
# shellcheck source=tools/common.sh
. "$(dirname "$0")/common.sh"

shows() {
	case $1 in
	'<'*) echo "#include $1" | "${CC:-cc}" -E - >/dev/null 2>&1 ;;
	py:*) /usr/bin/python3 -c "import ${1#py:}" 2>/dev/null ;;
	/*) [ -e "$1" ] ;;
	*) command -v "$1" >/dev/null ;;
	esac
}

# present PACKAGE SIGN: apt's database is asked first, since it answers at once.
present() {
	local sign signs
	[[ " $installed " != *" $1 "* ]] || return 0
	IFS='|' read -ra signs <<<"$2"
	for sign in "${signs[@]}"; do
		! shows "$sign" || return 0
	done
	return 1
}

# Prints the group, the sign and this distribution's package, a row a line.
rows() {
	local group sign apt dnf pacman other
	# shellcheck disable=SC2034 # one of them is read by its name
	while read -r group sign apt dnf pacman; do
		other=${sign%%|*}
		[[ -z $group || $group == '#'* ]] || echo "$group $sign ${!packager}"
	done <"$top/tools/packages.list"
}

packager=$(packager)
case $packager in
apt) command=(apt-get install) quietly=(-qq --no-install-recommends --no-remove) ;;
dnf) command=(dnf install) quietly=(-y -q --setopt=install_weak_deps=False) ;;
pacman) command=(pacman -S --needed) quietly=(--noconfirm) ;;
esac

action=$1
shift
if [ "$action" = carries ]; then
	while read -r _ sign package; do
		[[ $sign != "$1" || $package != - ]] || shows "$1" || exit 1
	done < <(rows)
	exit
fi

if [[ $action != list && " $* " == *" build "* && -z ${SOURCES:-} ]]; then
	set -- "$@" fetch
fi
[[ " $* " != *" test "* ]] || set -- "$@" debian
installed=
if [ "$packager" = apt ]; then
	installed=$(dpkg-query -Wf '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | xargs)
fi
missing=()
while read -r group sign package; do
	if [[ " $* " == *" $group "* && $package != - && " ${missing[*]} " != *" $package "* ]]; then
		[ "$action" != list ] && present "$package" "$sign" && continue
		missing+=("$package")
	fi
done < <(rows)
[ ${#missing[@]} -gt 0 ] || exit 0

if [ "$action" = list ]; then
	printf '%s\n' "${missing[@]}"
	exit
elif [ "$packager" = other ]; then
	say "This system has none of apt, dnf and pacman. Install the packages that hold: ${missing[*]}"
	exit 2
elif [ "$action" != install ]; then
	say "These packages are missing: ${missing[*]}"
	say "To install them: sudo ${command[*]} ${missing[*]}"
	exit 2
fi

as_root=()
if [ "$(id -u)" -ne 0 ]; then
	command -v sudo >/dev/null || die "there is no sudo; as root, run: ${command[*]} ${missing[*]}"
	as_root=(sudo)
fi
say "Installing these packages with ${command[0]}: ${missing[*]}"
if [ "$packager" = apt ]; then
	"${as_root[@]}" apt-get -qq update || say "apt-get update failed; trying with the lists at hand"
	as_root+=(env DEBIAN_FRONTEND=noninteractive)
fi
"${as_root[@]}" "${command[@]}" "${quietly[@]}" "${missing[@]}" >/dev/null ||
	die "that failed; bring the system up to date, and run: sudo ${command[*]} ${missing[*]}"
