# make test-install      install under every loader, with every fault, in a Debian system under QEMU
# make test-power-cuts   campaigns of power cuts, under OVMF and under GRUB; CUTS and SEED vary them

.PHONY: test-install test-power-cuts

test-install:
	@$(MAKE) --no-print-directory test TESTS="$(wildcard tests/install/*.bats)"

test-power-cuts:
	@CUTS=$(or $(CUTS),1000) SEED=$(or $(SEED),1) \
		$(MAKE) --no-print-directory test TESTS=tests/install/cuts-uefi.bats
	@CUTS=$$(($(or $(CUTS),1000) / 5)) SEED=$(or $(SEED),1) \
		$(MAKE) --no-print-directory test TESTS=tests/boot/power-cuts.bats
