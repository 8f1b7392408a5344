# make test-distributions   the README's two commands, in minimal Debian 12, 13 and unstable systems
# make test-newest          the newest Linux that Debian has, packaged and built from source

.PHONY: test-distributions test-newest

test-distributions:
	@tools/packages.sh install build test roots
	@BUILD=$(abspath $(B)) && mkdir -p $$BUILD && BUILD=$$BUILD bats tests/distributions/readme.bats

test-newest:
	@$(MAKE) --no-print-directory test TESTS=tests/distributions/newest.bats
