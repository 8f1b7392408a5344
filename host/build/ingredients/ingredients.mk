# Too slow for "make test": the first builds a kernel, and the second boots five sweeps.
.PHONY: test-idle-table test-ready-sweeps

test-idle-table:
	@$(MAKE) --no-print-directory test TESTS=tests/idle/table.bats

test-ready-sweeps:
	@$(MAKE) --no-print-directory test TESTS=tests/ready/sweeps.bats
