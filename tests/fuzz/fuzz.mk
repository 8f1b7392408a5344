# make test-sanitized   the unit tests and the fuzz targets' seeds, under ASan and UBSan
# make fuzz             each of FUZZ_TARGETS for FUZZ_SECONDS, one after another
# make fuzz-coverage    the lines that the inputs found so far reach

FUZZ_ALL := $(shell sed -n 's/^\([a-z]*\) .*/\1/p' tests/fuzz/targets.txt)
FUZZ_TARGETS ?= $(FUZZ_ALL)
FUZZ_SECONDS ?= 600

FUZZ_SHARED := $(filter-out tests/fuzz/fuzz_%,$(wildcard tests/fuzz/*.c)) \
	$(filter-out cli/main.c,$(call sources,cli))
FUZZ_WRAPPED_kernel := blob_map
FUZZ_WRAPPED_store := tool_ask
FUZZ_WRAPPED_sweep := read_file
FUZZ_WRAPPED_config := read_file

$(B)/fuzz_cgi: $(B)/objects/walkers/ipxe/cgi/request.o

# Beside the recipes, which the sweep reader looks for.
$(B)/fuzz_%: $(B)/objects/tests/fuzz/fuzz_%.o $(FUZZ_SHARED:%.c=$(B)/objects/%.o) $(HOST_OBJECTS) \
		| $(RECIPE_PARTS)
	@echo "  LINK    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer $(FUZZ_WRAPPED_$*:%=-Wl,--wrap=%) -o $@ $^ \
		$(HOST_LIBS)

# One set of objects serves the unit tests and the fuzz targets.
SANITIZED := $(B)/sanitized
SANITIZED_BUILD := B=$(SANITIZED) CC=clang CFLAGS="-O1 -gline-tables-only -fno-omit-frame-pointer \
	-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all"
COVERED := $(B)/covered
COVERED_BUILD := B=$(COVERED) CC=clang CFLAGS="-fprofile-instr-generate -fcoverage-mapping"

# Under the sanitizers these simulations take four minutes. SLOW_TO_SANITIZE= brings them in.
SLOW_TO_SANITIZE ?= test_report_across test_report_simulation test_search_simulation
SANITIZED_TESTS = $(filter-out $(SLOW_TO_SANITIZE),$(notdir $(UNIT_TESTS)))

.PHONY: test-sanitized fuzz fuzz-seeds fuzz-coverage

fuzz-seeds:
	@tools/packages.sh install build run sanitize
	@$(MAKE) $(AGAIN) $(SANITIZED_BUILD) $(FUZZ_TARGETS:%=$(SANITIZED)/fuzz_%)
	@$(MAKE) $(AGAIN) $(REPORT_TOOLS)
	@tests/fuzz/seeds.sh $(B) $(FUZZ_TARGETS)

test-sanitized: fuzz-seeds
	@$(MAKE) $(AGAIN) $(SANITIZED_BUILD) $(SANITIZED_TESTS:%=$(SANITIZED)/tests/%)
	@BUILD=$(SANITIZED) tests/sanitized.sh $(SANITIZED_TESTS:%=tests/unit/%.c) tests/fuzz/seeds.bats

fuzz: fuzz-seeds
	@tests/fuzz/run.sh $(B) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

fuzz-coverage: fuzz-seeds
	@$(MAKE) $(AGAIN) $(COVERED_BUILD) $(FUZZ_TARGETS:%=$(COVERED)/fuzz_%)
	@tests/fuzz/coverage.sh $(B) $(FUZZ_TARGETS)
