# The report's tests read serial logs that these two make.
REPORT_TOOLS := $(B)/tests/simulate-sweep $(B)/tests/frame-records
TEST_PROGRAMS += $(REPORT_TOOLS)

$(REPORT_TOOLS): $(B)/tests/%: $(B)/objects/tests/report/%.o $(LIB_SOURCES:%.c=$(B)/objects/%.o)
	@mkdir -p $(@D)
	@echo "  LINK    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm

.PHONY: bench-machines bench-report test-labgrid test-report-page

bench-report: $(B)/bootvet $(REPORT_TOOLS)
	@tools/packages.sh install bench-report
	@tools/bench-report.sh $(B)

bench-machines: $(B)/bootvet $(REPORT_TOOLS)
	@tools/packages.sh install bench-machines
	@tools/bench-machines.sh $(B)

test-labgrid:
	@tools/packages.sh install build run test labgrid
	@$(MAKE) $(AGAIN) all
	@BUILD=$(B) tests/run.sh tests/report/labgrid.bats

test-report-page: $(B)/bootvet $(REPORT_TOOLS)
	@tools/packages.sh install test report-page
	@BUILD=$(B) tests/run.sh tests/report/page.bats
