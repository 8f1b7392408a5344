# Too slow for "make test": the first builds five kernels, and the second fetches six.
.PHONY: scan-matrix scan-debian bench-scan

scan-matrix scan-debian: scan-%:
	@tools/packages.sh install build run test $*
	@$(MAKE) $(AGAIN) $(B)/bootvet
	@BUILD=$(abspath $(B)) bats tests/scan/$*.bats

bench-scan:
	@tools/packages.sh install build run test bench
	@$(MAKE) $(AGAIN) $(B)/bootvet
	@tools/bench-scan.sh $(B)/bootvet
