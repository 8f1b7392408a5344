# shellcheck shell=bash
# Under Secure Boot: what install refuses, and then the round trip of round-trip.sh.

# with KEY SWEEP
with() { bootvet install "$2" --dry-run --key "$1.key" --certificate "$1.pem"; }

if [ "$(wc -l <boots)" = 1 ]; then
	keep no-key bootvet install s.ini --yes --loader uefi
	keep stranger with stranger s.ini
	keep modules with modules s.ini
	sed '$a cmdline = bootvet.shell' s.ini >shell.ini
	keep shell with mine shell.ini
fi
# shellcheck disable=SC1091 # it is on the kit
. ./round-trip.sh
