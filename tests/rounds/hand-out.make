# For the end of tests/build/tree/Makefile: hands out one of the cached kernels in $(KERNELS), as
# the config or the file "kind" says. GRUB enters a kernel just after its setup sectors.
kind := $(if $(CONFIG_TUNNEL),reset,$(shell cat kind))
kernel := $(KERNELS)/$(if $(filter v3,$(kind)),v3,generic)
image := $(O)/arch/x86/boot/bzImage
entry = $$((($$(od -An -tu1 -j 497 -N 1 $(image)) + 1) * 512))
reset := \017\013
halt := \372\364

.PHONY: hand-out
bzImage: hand-out
hand-out: $(O)/vmlinux
	@mkdir -p $(dir $(image))
	@cp $(kernel)/bzImage $(image)
	@printf '$($(kind))' | dd of=$(image) bs=1 seek=$(entry) conv=notrunc status=none

modules_install:
	@cp -r $(kernel)/lib $(INSTALL_MOD_PATH)
