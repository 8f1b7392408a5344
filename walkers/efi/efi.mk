# UEFI applications, from ELF objects with no absolute address.

EFI_PROGRAMS := $(B)/walk.efi $(B)/walk-packed.efi
PROGRAMS += $(EFI_PROGRAMS)
OBJCOPY ?= objcopy

$(B)/efi/%.o: walkers/efi/%.c $(wildcard walkers/efi/*.h) lib/recipe.h lib/schedule.h | prerequisites
	@mkdir -p $(@D)
	@echo "  EFI     $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(TARGET_ARCH_FLAGS) -Os -ffreestanding -fpie -fno-ident \
		-fno-stack-protector -fno-asynchronous-unwind-tables -fcf-protection=none \
		-mno-red-zone -mgeneral-regs-only -c -o $@ $<

$(B)/walk.efi: $(patsubst %,$(B)/efi/%.o,installed boot-option hibernation)
$(B)/walk-packed.efi: $(B)/efi/packed.o
$(EFI_PROGRAMS): $(B)/%.efi: walkers/efi/program.lds \
		$(patsubst %,$(B)/efi/%.o,walk kernel kernel-sealed program sbat seal sha256 skip-table watchdog)
	@echo "  LINK    $@"
	@$(LD) -pie --no-dynamic-linker -T $< -o $(B)/efi/$*.elf $(filter %.o,$^)
	@$(OBJCOPY) -O binary $(addprefix -j ,.header .text .data .sbat .reloc) $(B)/efi/$*.elf $@
