# The shipped fragments and sweeps lie beside the command. The test kernels' fragment is one of them.
SHIPPED_CONFIGS := $(patsubst configs/%,$(B)/%,\
	$(shell find $(wildcard configs/fragments configs/sweeps) -type f))
PROGRAMS += $(SHIPPED_CONFIGS) $(B)/fragments/tiny.config
PARTS += $(B)/fragments $(B)/sweeps

$(SHIPPED_CONFIGS): $(B)/%: configs/%
	@mkdir -p $(@D) && cp $< $@

$(B)/fragments/tiny.config: configs/test-kernels/tiny.config
	@mkdir -p $(@D) && cp $< $@

# Too slow for "make test": it builds four kernels.
.PHONY: test-build
test-build:
	@tools/packages.sh install build run test matrix
	@$(MAKE) $(AGAIN) all
	@BUILD=$(abspath $(B)) bats tests/build/real.bats

# Configures some fifty kernels, and compiles none. The newer source is a tarball or a tree.
.PHONY: test-fragments
test-fragments:
	@$(MAKE) --no-print-directory test TESTS="tests/ready/fragments.bats tests/ready/trimming.bats"
