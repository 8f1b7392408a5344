#!/usr/bin/env bats
# Apache and nginx, each with the lines that docs/lab.md gives for it. They are unpacked, not
# installed, and serve as a user who may write only in state/.

load ../common
load ../boot/sweep
load lab

setup() {
	site=$(TMPDIR=/tmp mktemp -d)
	enter "$site"
	write_sweep s.ini <<<$'[variant a]\nkernel = generic/bzImage'
	(umask 022 && bootvet pack s.ini -o march --loader ipxe)
	chmod 755 .
	chmod a+w march/state
	PORT=$((20000 + RANDOM % 10000))
}

teardown() {
	stop_lab
	rm -rf "$site"
}

# documented LANGUAGE: that block of the manual, for this folder.
documented() {
	sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$TOP/docs/lab.md" | sed "1d; \$d; s|/var/www/html|$site|"
}

walks_the_plan() {
	local url=http://127.0.0.1:$PORT/march get=(curl -sS --noproxy '*' --retry 20 --retry-connrefused)
	"${get[@]}" "$url/bootvet/k0.efi" | cmp - generic/bzImage
	"${get[@]}" "$url/boot.ipxe" | cmp - march/boot.ipxe
	holds "$("${get[@]}" "$url/cgi-bin/next.cgi?machine=one")" 'set bootvet-slot 1'
	holds "$("${get[@]}" "$url/cgi-bin/next.cgi?machine=one")" 'the sweep is over'
	same 400 "$("${get[@]}" -o /dev/null -w '%{http_code}' "$url/cgi-bin/next.cgi")"
	same '1 home' "$(tries march/state/one.log)"
}

@test "Apache" {
	root=$("$TOP/tools/debian-root.sh" apache2-bin)
	{
		for module in mpm_prefork authz_core mime cgi; do
			echo "LoadModule ${module}_module $root/usr/lib/apache2/modules/mod_$module.so"
		done
		printf '%s\n' "Listen 127.0.0.1:$PORT" 'ServerName localhost' "DocumentRoot $site" \
			'User #65534' 'Group #65534' 'TypesConfig /dev/null' 'PidFile pid' 'ErrorLog errors'
		documented apache
	} >apache.conf
	in_background unpacked "$root" usr/sbin/apache2 -X -d "$site" -f apache.conf
	walks_the_plan
}

@test "nginx with fcgiwrap" {
	root=$("$TOP/tools/debian-root.sh" nginx fcgiwrap)
	cp "$root/etc/nginx/fastcgi_params" .
	{
		echo "daemon off; master_process off; pid pid; events {} http { access_log off;"
		printf '%s_temp_path spool;\n' client_body proxy fastcgi uwsgi scgi
		echo "server { listen 127.0.0.1:$PORT; root $site;"
		documented nginx | sed "s|/run/|$site/|"
		echo '} }'
	} >nginx.conf
	in_background unpacked "$root" usr/sbin/fcgiwrap -s "unix:$site/fcgiwrap.socket"
	in_background unpacked "$root" usr/sbin/nginx -e stderr -p "$site" -c nginx.conf
	walks_the_plan
}
