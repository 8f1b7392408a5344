# Stands in for the kernel's Makefile where there is no compiler. It hands out the kit's kernel with
# the file "code" behind it, and with an illegal instruction where GRUB enters it if that says so.
image := $(O)/arch/x86/boot/bzImage

olddefconfig modules:

bzImage:
	@mkdir -p $(O)/kernel $(dir $(image))
	@echo -O2 | tee $(O)/vmlinux >$(O)/kernel/.fork.o.cmd
	@cat /kit/generic/bzImage code >$(image)
	@! grep -q fatal code || printf '\017\013' | dd of=$(image) bs=1 conv=notrunc status=none \
		seek=$$((($$(od -An -tu1 -j 497 -N 1 $(image)) + 1) * 512))

modules_install:
	@cp -r /kit/generic/lib $(INSTALL_MOD_PATH)
