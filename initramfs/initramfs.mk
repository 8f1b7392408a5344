# What runs on the target. It takes none of the user's CFLAGS: the image must run on every x86-64
# CPU, and be the same bytes whoever builds it.

MUSL_CC ?= musl-gcc
TARGET_ARCH_FLAGS := -march=x86-64 -mtune=generic
TARGET_CFLAGS := $(TARGET_ARCH_FLAGS) -fno-pie -ffunction-sections -fdata-sections \
	-fno-asynchronous-unwind-tables -fno-ident -isystem $(B)/target/include
TARGET_LDFLAGS := -static -no-pie -s -Wl,--gc-sections -Wl,--build-id=none -Wl,-z,noseparate-code

TARGET_LIB_OBJECTS := $(LIB_SOURCES:%.c=$(B)/target/%.o)
INIT_OBJECTS := $(patsubst %.c,$(B)/target/%.o,$(call sources,init))
PROBES_OBJECTS := $(patsubst %.c,$(B)/target/%.o,probes/main.c $(PROBE_SOURCES))

PROGRAMS += $(B)/probes $(B)/busybox $(B)/init

# musl-gcc hides /usr/include, where the kernel's headers lie among glibc's.
$(B)/target/include/.done: | prerequisites
	@mkdir -p $(@D)
	@ln -sfn /usr/include/linux /usr/include/asm-generic $(@D)
	@ln -sfn $(firstword $(wildcard /usr/include/x86_64-linux-gnu/asm /usr/include/asm)) $(@D)/asm
	@touch $@

$(B)/target/libkmod.a: initramfs/build-libkmod.sh tools/fetch-source.sh | $(B)/target/include/.done
	@echo "  BUILD   libkmod"
	@tools/fetch-source.sh kmod $(B)/third-party/kmod
	@$< $(B)/third-party/kmod $@ $(MUSL_CC) $(TARGET_CFLAGS)
	@cp $(B)/third-party/kmod/libkmod/libkmod.h $(B)/target/include

$(B)/busybox: initramfs/build-busybox.sh initramfs/busybox.config tools/fetch-source.sh \
		| $(B)/target/include/.done
	@echo "  BUILD   busybox"
	@tools/fetch-source.sh busybox $(B)/third-party/busybox
	@$< $(B)/third-party/busybox initramfs/busybox.config $@ \
		$(MUSL_CC) $(TARGET_ARCH_FLAGS) -isystem $(abspath $(B)/target/include)

TARGET_OPTIMISATION := -O2
$(INIT_OBJECTS) $(TARGET_LIB_OBJECTS): TARGET_OPTIMISATION := -Os
$(INIT_OBJECTS): $(B)/target/libkmod.a

$(B)/target/%.o: %.c | $(B)/target/include/.done
	@mkdir -p $(@D)
	@echo "  MUSL    $<"
	@$(MUSL_CC) $(LANGUAGE) $(WARNINGS) $(TARGET_CFLAGS) $(TARGET_OPTIMISATION) -MMD -MP -c -o $@ $<

$(B)/init: $(INIT_OBJECTS) $(TARGET_LIB_OBJECTS) $(B)/target/libkmod.a
$(B)/probes: $(PROBES_OBJECTS) $(TARGET_LIB_OBJECTS)
$(B)/init $(B)/probes:
	@echo "  LINK    $@"
	@$(MUSL_CC) $(TARGET_LDFLAGS) -o $@ $^
