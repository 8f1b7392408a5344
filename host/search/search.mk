# Too slow for "make test": some hundred boots of the test kernel, and a dozen of Debian.
.PHONY: test-rounds
test-rounds:
	@tools/packages.sh install rounds
	@$(MAKE) --no-print-directory test TESTS="$(filter-out %/real.bats,$(wildcard tests/rounds/*.bats))"

# Builds a small kernel some forty times, though only the first build is whole.
.PHONY: test-bisect-real
test-bisect-real:
	@$(MAKE) --no-print-directory test TESTS=tests/rounds/real.bats
