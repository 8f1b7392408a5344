# Too slow for "make test": some hundred boots of the test kernel.
.PHONY: test-rounds
test-rounds:
	@$(MAKE) --no-print-directory test TESTS="$(filter-out %/real.bats,$(wildcard tests/rounds/*.bats))"

# Builds a small kernel some forty times, though only the first build is whole.
.PHONY: test-bisect-real
test-bisect-real:
	@$(MAKE) --no-print-directory test TESTS=tests/rounds/real.bats
