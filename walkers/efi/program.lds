/*
 * Lays a UEFI application out as a PE32+ file, headers and all, so that any ELF linker will do. The
 * file is its own image in memory. The fields are those of Microsoft's "PE Format".
 */
PAGE = 0x1000;
ENTRY(efi_main)

SECTIONS
{
	.header 0 : {
		SHORT(0x5a4d)			/* "MZ" */
		. = 0x3c; LONG(0x40)
		LONG(0x4550)			/* "PE" */
		SHORT(0x8664) SHORT(4)		/* machine, sections */
		LONG(0) LONG(0) LONG(0)		/* time, symbol table */
		SHORT(112 + 16 * 8)		/* size of the optional header */
		SHORT(0x222)			/* executable, large addresses, no debug data */

		SHORT(0x20b) SHORT(0)		/* PE32+, linker version */
		LONG(SIZEOF(.text)) LONG(SIZEOF(.data) + 2 * PAGE) LONG(0)
		LONG(ABSOLUTE(efi_main)) LONG(ADDR(.text))
		QUAD(0)				/* image base */
		LONG(PAGE) LONG(PAGE)		/* alignment in memory and in the file */
		QUAD(0) QUAD(0)			/* versions */
		LONG(ADDR(.reloc) + PAGE)	/* size of the image */
		LONG(PAGE) LONG(0)		/* size of the headers, checksum */
		SHORT(10) SHORT(0x140)		/* EFI application; movable, data not executable */
		QUAD(0) QUAD(0) QUAD(0) QUAD(0) /* stack and heap */
		LONG(0) LONG(16)		/* flags, data directories */
		. += 5 * 8; LONG(ADDR(.reloc)) LONG(12) . += 10 * 8;

		/* Name, size and address in memory, size and place in the file, permissions. */
		QUAD(0x747865742e)
		LONG(SIZEOF(.text)) LONG(ADDR(.text)) LONG(SIZEOF(.text)) LONG(ADDR(.text))
		. += 12; LONG(0x60000020)
		QUAD(0x617461642e)
		LONG(SIZEOF(.data)) LONG(ADDR(.data)) LONG(SIZEOF(.data)) LONG(ADDR(.data))
		. += 12; LONG(0xc0000040)
		QUAD(0x746162732e)
		LONG(PAGE) LONG(ADDR(.sbat)) LONG(PAGE) LONG(ADDR(.sbat))
		. += 12; LONG(0x40000040)
		QUAD(0x636f6c65722e)
		LONG(12) LONG(ADDR(.reloc)) LONG(PAGE) LONG(ADDR(.reloc))
		. += 12; LONG(0x42000040)
	}
	.text PAGE : {
		*(.text .text.*)
		. = ALIGN(PAGE);
	}
	.data : {
		*(.rodata .rodata.* .data .data.* .bss .bss.* COMMON)
		. = ALIGN(PAGE);
	}
	.sbat : {
		KEEP(*(.sbat))
		. = ALIGN(PAGE);
	}
	/* Some firmware takes a file with no relocations as fixed in place. These two do nothing. */
	.reloc : {
		LONG(PAGE) LONG(12) LONG(0)
		. = ALIGN(PAGE);
	}

	/* What only an ELF loader would want. It is not copied into the file. */
	.dynamic : { *(.dynamic) }
	.got : { *(.got .got.plt) }
	.dynsym : { *(.dynsym) }
	.dynstr : { *(.dynstr) }
	.hash : { *(.hash) }
	.gnu.hash : { *(.gnu.hash) }
	.rela.dyn : { *(.rela.*) }
	ASSERT(ADDR(.reloc) == 2 * PAGE + SIZEOF(.text) + SIZEOF(.data), "a section is unaccounted for")
	ASSERT(SIZEOF(.rela.dyn) == 0, "an EFI program may hold no absolute address")
	/DISCARD/ : { *(.note.* .comment .eh_frame .sframe) }
}
