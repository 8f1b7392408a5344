# Stands in for the kernel's Makefile, with the targets and variables that bootvet uses.
VERSION = 6
PATCHLEVEL = 12
SUBLEVEL = 0
EXTRAVERSION = -test

O ?= .
-include $(O)/.config
conf = cd $(O) && srctree=$(CURDIR) kconfig-conf --$(1) $(CURDIR)/Kconfig
flags := -c -ffreestanding -fno-pic -mcmodel=kernel -fno-asynchronous-unwind-tables -mno-sse -mno-mmx \
	$(if $(CONFIG_CC_OPTIMIZE_FOR_SIZE),-Os,-O2) -mtune=generic $(if $(CONFIG_MHASWELL),-march=haswell)
late_flags :=
compile = $(CC) $(flags) $(KCFLAGS) $(late_flags) -I$(TOP)
release := lib/modules/6.12.0-test

.PHONY: clean-tree defconfig tinyconfig olddefconfig vmlinux bzImage modules modules_install mrproper

clean-tree:
	@[ $(O) = . ] || [ ! -e .config ] || { echo '*** The source tree is not clean' >&2; false; }

defconfig: clean-tree
	$(call conf,alldefconfig)

tinyconfig: clean-tree
	$(call conf,allnoconfig)

olddefconfig: clean-tree
	$(call conf,olddefconfig)

$(O)/vmlinux: kernel/fork.c
	@$(if $(CONFIG_SLOW),touch $(O)/started && while [ -e $(HOLD) ]; do sleep 0.1; done)
	@mkdir -p $(O)/kernel
	@echo '  CC      kernel/fork.o'
	@echo 'savedcmd_kernel/fork.o := $(compile)' >$(O)/kernel/.fork.o.cmd
	@$(compile) $(if $(CONFIG_BROKEN),-DBROKEN) -o $(O)/kernel/fork.o $<
	@$(if $(CONFIG_RUST),mkdir -p $(O)/rust && echo 'rustc $(KRUSTFLAGS)' >$(O)/rust/.kernel.o.cmd)
	@bash -c '. $(TOP)/tests/scan.bash && link_kernel $@ $(O)/kernel/fork.o'

vmlinux: $(O)/vmlinux

bzImage: $(O)/vmlinux
	@mkdir -p $(O)/arch/x86/boot
	@cd $(O)/arch/x86/boot && bash -c '. $(TOP)/tests/scan.bash && bzimage bzImage $< gzip && \
		poke bzImage 0x238 "\xff\x07"'

modules:
	@$(CC) $(flags) -o $(O)/driver.ko kernel/driver.c

modules_install:
	@install -D -t $(INSTALL_MOD_PATH)/$(release)/kernel $(O)/driver.ko
	@ln -s $(O) $(INSTALL_MOD_PATH)/$(release)/build

mrproper:
	rm -rf .config .config.old arch/x86/boot
