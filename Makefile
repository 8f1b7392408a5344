# make          builds; installs nothing
# make demo     sweeps three of the distribution's kernels under QEMU
# make test     runs every test; TESTS=tests/boot/grub.bats picks some
# make lint     clang-format, clang-tidy, shellcheck, mypy and the layers
#
# Every .c file under these folders is built, so a new command, probe or load is one new file.

VERSION := 0.1.0
B := build

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition $(if $(WERROR),-Werror)
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -DBOOTVET_VERSION='"$(VERSION)"' -I.

sources = $(sort $(shell find $(wildcard $(1)) /dev/null -name '*.c'))
LIB_SOURCES := $(call sources,lib)
PROBE_SOURCES := $(filter-out probes/main.c,$(call sources,probes))
HOST_SOURCES := $(LIB_SOURCES) $(PROBE_SOURCES) $(filter-out qemu/plugin/%,$(call sources,qemu host))
HOST_OBJECTS := $(HOST_SOURCES:%.c=$(B)/objects/%.o)

# LIBRARIES are asked of pkg-config, once the packages are known to be there. Debian has no such file
# for bzip2 and Zydis.
LIBRARIES := blkid efiboot efivar fdisk jansson libarchive libcrypto libcurl libelf libkmod liblz4 \
	liblzma libzstd mount yaml-0.1 zlib
PKG_CONFIG ?= pkg-config
LIBRARY_FLAGS = $(eval LIBRARY_FLAGS := \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES))))$(LIBRARY_FLAGS)
HOST_LIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lbz2 -lZydis -lm -pthread
PROGRAMS := $(B)/bootvet

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
# A subject that needs a target of its own says so in a .mk file beside its code.
include $(sort $(wildcard */*.mk */*/*.mk */*/*/*.mk))

.PHONY: all clean demo lint format prerequisites test test-programs

all: $(PROGRAMS)

prerequisites:
	@tools/packages.sh check build

$(B)/objects/%.o: %.c | prerequisites
	@mkdir -p $(@D)
	@echo "  CC      $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(LIBRARY_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The compiler's lists of dependencies miss the files that EMBED_TEXT gives to the assembler.
$(foreach pair,$(shell grep ^EMBED_TEXT $(HOST_SOURCES) | sed 's/\.c:.*"\(.*\)".*/.o:\1/'),\
	$(eval $(B)/objects/$(pair)))

$(B)/bootvet: $(patsubst %.c,$(B)/objects/%.o,$(call sources,cli)) $(HOST_OBJECTS)
	@echo "  LINK    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(HOST_LIBS)

UNIT_TESTS := $(patsubst tests/unit/%.c,$(B)/tests/%,$(wildcard tests/unit/test_*.c))
UNIT_HELPERS := $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))

$(B)/tests/test_%: $(B)/objects/tests/unit/test_%.o $(UNIT_HELPERS:%.c=$(B)/objects/%.o) $(HOST_OBJECTS)
	@mkdir -p $(@D)
	@echo "  LINK    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(HOST_LIBS) -lcmocka

test-programs: $(UNIT_TESTS) $(TEST_PROGRAMS)

# These install packages first, so the build is a second make that sees them.
AGAIN = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

demo:
	@tools/packages.sh install build run debian
	@$(MAKE) $(AGAIN) all
	@tools/demo.sh $(B)

test:
	@tools/packages.sh install build run test
	@$(MAKE) $(AGAIN) all test-programs
	@BUILD=$(B) tests/run.sh $(TESTS)

lint:
	@tools/packages.sh install build test lint
	@tools/lint.sh check $(LANGUAGE)

format:
	@tools/lint.sh format

clean:
	rm -rf $(B)

-include $(shell find $(B)/objects $(B)/target -name '*.d' 2>/dev/null)
