#!/usr/bin/env bats
# The README's two commands on a clone of the last commit, in minimal Debian systems.

load ../common
load root

setup() {
	give_a_sweep
	git clone -q --bare --no-local "$TOP" given/origin.git
}

# follow_readme SUITE root|user [TARGET]: what "make install" wrote must then outlive the clone.
follow_readme() {
	in_debian "$1" "$2" git,make <<-EOF
		git clone -q "file://\$PWD/origin.git" bootvet
		time make -C bootvet demo
		time make -C bootvet test WERROR=1
		${3:+time make -C bootvet $3}
		sudo make -C bootvet install
		rm -rf bootvet origin.git .cache
		bootvet run s.ini -o out --json >report.json
	EOF
}

@test "Debian 12, as a user with sudo" { follow_readme bookworm user; }
@test "Debian 13" { follow_readme trixie root; }
@test "Debian unstable, with its own kernel and source too" { follow_readme sid root test-newest; }
