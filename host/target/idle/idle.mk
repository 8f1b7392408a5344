.PHONY: bench-idle test-idle-devices

bench-idle: $(B)/bootvet
	@tools/packages.sh install bench
	@tools/bench-idle.sh $<

test-idle-devices:
	@$(MAKE) --no-print-directory test TESTS=tests/idle/devices.bats
