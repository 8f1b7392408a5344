# These two stand in for a CPU that records its branches.
TEST_PROGRAMS += $(B)/tests/single-step $(B)/tests/trace-branches

$(B)/tests/single-step: $(B)/objects/tests/profile/single-step.o
$(B)/tests/trace-branches: $(B)/objects/tests/profile/trace-branches.o $(HOST_OBJECTS)
$(B)/tests/single-step $(B)/tests/trace-branches:
	@mkdir -p $(@D)
	@echo "  LINK    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(HOST_LIBS)

.PHONY: test-profile-round
test-profile-round:
	@tools/packages.sh install profile-round
	@$(MAKE) --no-print-directory test TESTS=tests/profile/round.bats
