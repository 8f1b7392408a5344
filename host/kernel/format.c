#include "host/kernel/kernel.h"

#include <elf.h>
#include <errno.h>
#include <stddef.h>
#include <sys/param.h>

#define PE_X86_64 0x8664
#define PE_SECTION_SIZE 40

#define NAME_A_KERNEL "name a kernel image such as /boot/vmlinuz-*, a build folder or a package"
#define NAME_A_PACKAGE "name the package itself, with nothing around it"
#define ONLY_X86_64 "bootvet handles x86-64 kernels only"
#define FOREIGN(what) ((struct file_identity){ FORMAT_OTHER, what, ONLY_X86_64 })
#define OTHER(what) ((struct file_identity){ FORMAT_OTHER, what, NAME_A_KERNEL })

size_t pe_header(struct bytes file)
{
	size_t offset = bytes_number(file, 0x3c, 4);

	return bytes_have(file, 0, "MZ") && bytes_have(file, offset, "PE\0\0") ? offset : 0;
}

int pe_section(struct bytes file, const char *name, struct bytes *section)
{
	size_t header = pe_header(file), count = bytes_number(file, header + 6, 2);
	size_t row = header + 24 + bytes_number(file, header + 20, 2);

	for (size_t i = 0; header && i < count; i++, row += PE_SECTION_SIZE) {
		if (!bytes_equal(file, row, name, strlen(name) + 1))
			continue;
		/* The size in memory is exact; that in the file is rounded up. */
		*section = bytes_part(
			file, bytes_number(file, row + 20, 4),
			MIN(bytes_number(file, row + 8, 4), bytes_number(file, row + 16, 4)));
		return section->data ? 0 : -ENODATA;
	}
	return -ENOENT;
}

static struct file_identity identify_elf(struct bytes file)
{
	uint64_t machine = bytes_number(file, offsetof(Elf64_Ehdr, e_machine), 2);

	if (file.size < sizeof(Elf64_Ehdr))
		return (struct file_identity){ FORMAT_OTHER, "a truncated ELF file",
					       "copy or build it again" };
	if (file.data[EI_DATA] == ELFDATA2MSB)
		return FOREIGN("an ELF file for a big-endian architecture");
	if (machine == EM_AARCH64)
		return FOREIGN("an ELF file for arm64");
	if (machine == EM_RISCV)
		return FOREIGN("an ELF file for RISC-V");
	if (machine != EM_X86_64 && machine != EM_386)
		return FOREIGN("an ELF file for another architecture");
	if (machine == EM_386 || file.data[EI_CLASS] != ELFCLASS64)
		return FOREIGN("a 32-bit x86 ELF file");
	if (bytes_number(file, offsetof(Elf64_Ehdr, e_type), 2) == ET_REL)
		return (struct file_identity){ FORMAT_MODULE, "a module", NAME_A_KERNEL };
	return (struct file_identity){ FORMAT_VMLINUX, "an ELF file, such as a vmlinux",
				       "name arch/x86/boot/bzImage of the same build" };
}

static struct file_identity identify_pe(struct bytes file)
{
	struct bytes section;

	if (bytes_number(file, pe_header(file) + 4, 2) != PE_X86_64)
		return FOREIGN("an EFI program for another architecture");
	if (pe_section(file, ".linux", &section) == -ENOENT)
		return OTHER("an EFI or Windows program with no kernel in it");
	return (struct file_identity){ FORMAT_UKI, "a unified kernel image", NAME_A_KERNEL };
}

struct file_identity format_identify(struct bytes file)
{
	struct bytes start = bytes_part(file, 0, MIN(file.size, 4 * KIB));

	if (bytes_have(file, 0, ELFMAG))
		return identify_elf(file);
	if (bytes_have(file, 0x1fe, "\x55\xaa") && bytes_have(file, 0x202, "HdrS"))
		return (struct file_identity){ FORMAT_BZIMAGE, "a bzImage", "" };
	if (bytes_have(file, 56, "ARM\x64"))
		return FOREIGN("a kernel for arm64");
	if (bytes_have(file, 56, "RSC\x05"))
		return FOREIGN("a kernel for RISC-V");
	if (bytes_number(file, 0x24, 4) == 0x016f2818)
		return FOREIGN("a kernel for 32-bit Arm");
	if (pe_header(file))
		return identify_pe(file);
	if (bytes_have(file, 0, "!<arch>\ndebian-binary"))
		return (struct file_identity){ FORMAT_DEB, "a Debian package", NAME_A_PACKAGE };
	if (bytes_have(file, 0, "\xed\xab\xee\xdb"))
		return (struct file_identity){ FORMAT_RPM, "an RPM package", NAME_A_PACKAGE };
	if (bytes_have(file, 0, "07070"))
		return OTHER("an initramfs");
	if (codec_detect(file))
		return OTHER("a compressed file");
	if (start.data && bytes_find(start, "CONFIG_").data && !memchr(start.data, 0, start.size))
		return OTHER("a kernel config");
	if (bytes_have(file, 0, "MZ") && file.size < 0x206)
		return (struct file_identity){ FORMAT_OTHER, "a truncated image",
					       "copy or build it again" };
	return OTHER("of an unknown format");
}

bool format_is_package(enum format format)
{
	return format == FORMAT_DEB || format == FORMAT_RPM || format == FORMAT_PKG ||
	       format == FORMAT_TAR;
}

const char *format_name(enum format format)
{
	static const char *const names[] = {
		[FORMAT_BZIMAGE] = "bzImage", [FORMAT_VMLINUX] = "vmlinux",
		[FORMAT_MODULE] = "module",   [FORMAT_UKI] = "uki",
		[FORMAT_DEB] = "deb",	      [FORMAT_RPM] = "rpm",
		[FORMAT_PKG] = "pkg",	      [FORMAT_TAR] = "tar",
		[FORMAT_OTHER] = "other",
	};

	return names[format];
}
