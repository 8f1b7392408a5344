# shellcheck shell=bash
# A lab on loopback: a web server, a receiver and machines. `load ../netboot/lab`, after sweep.

# Each test's processes, by their ids.
stop_lab() {
	local pid
	[ -f lab.pids ] || return 0
	while read -r pid; do
		kill "$pid" 2>/dev/null || true
	done <lab.pids
	rm lab.pids
}

# in_background COMMAND...
in_background() {
	"$@" </dev/null 3>&- &
	echo $! >>lab.pids
}

# unpacked ROOT PROGRAM ARGUMENT...: becomes a program of a folder that debian-root.sh made.
unpacked() {
	local libraries=$1/usr/lib/x86_64-linux-gnu
	exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "$1/$2" "${@:3}"
}

# serve FOLDER: by lighttpd, as docs/lab.md sets it up. It is unpacked, not installed, since
# its package starts a service. Sets PORT and URL.
serve() {
	local root tries
	root=$("$TOP/tools/debian-root.sh" lighttpd)
	for ((tries = 0; tries < 20; tries++)); do
		PORT=$((20000 + RANDOM % 10000))
		cat >lighttpd.conf <<END
server.bind = "127.0.0.1"
server.port = $PORT
server.document-root = "$PWD"
server.breakagelog = "$PWD/cgi-errors.log"
server.modules += ("mod_cgi")
cgi.assign = ("/next.cgi" => "")
END
		in_background unpacked "$root" usr/sbin/lighttpd -D -m "$root/usr/lib/lighttpd" \
			-f lighttpd.conf >lighttpd.log 2>&1
		wait_for lighttpd.log 'server started|bind|rror'
		! grep -q 'server started' lighttpd.log || break
	done
	grep 'server started' lighttpd.log
	# shellcheck disable=SC2034 # the tests use it
	URL=http://127.0.0.1:$PORT/$1
}

# listen FOLDER: starts "bootvet listen", and sets UDP_PORT.
listen() {
	in_background bootvet listen -o "$1" --address 127.0.0.1 --port 0 2>listen.log
	wait_for listen.log Listening
	# shellcheck disable=SC2034 # the tests use it
	UDP_PORT=$(sed -n 's/^Listening on 127.0.0.1:\([0-9]*\).*/\1/p' listen.log)
}

# netboot LOG bios|uefi MAC CARD QEMU_ARGUMENT...: a machine that boots www/ again and again,
# with nobody to watch it. To QEMU's guest, 10.0.2.2 is this machine's loopback.
netboot() {
	# iPXE on UEFI picks from a few source ports, and QEMU's network ignores one that the boot
	# before left half closed. So a script of the lab's asks again, from the next port.
	local fetch="imgfetch --name entry http://10.0.2.2:$PORT/www/boot.ipxe"
	printf '%s\n' '#!ipxe' "$fetch || $fetch || $fetch" 'imgexec entry' >"$1.ipxe"
	# Since Debian 13, the card's ROM for UEFI holds only iPXE's driver.
	local card=(-device "$4,netdev=net,mac=$3,bootindex=0")
	[ "$2" = bios ] || [ -d /usr/lib/ipxe/qemu ] ||
		card=(-device "$4,netdev=net,mac=$3" -kernel "$("$TOP/tools/debian-root.sh" ipxe)/usr/lib/ipxe/ipxe.efi")
	boot_alone "$1" "$2" -machine graphics=off "${card[@]}" \
		-netdev "user,id=net,tftp=.,bootfile=$1.ipxe" "${@:5}"
}

# home_disk FILE: a machine's own disk, with a sweep that has no slot and so powers off. Prints
# that sweep's id.
home_disk() {
	write_sweep home.ini <<<$'[variant left-out]\nkernel = v3/bzImage'
	bootvet pack home.ini -o "$1" --cpu nehalem --json 2>/dev/null | jq -r .id
}

# tries LOG: the slots that it shows as handed out, and "home".
tries() { awk '$5 == "try" { print $3 } $5 == "home" { print $5 }' "$1" | xargs; }
