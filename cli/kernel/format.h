/* What kind of file somebody has given as a kernel. */
#pragma once

#include "cli/kernel/bytes.h"

enum format {
	FORMAT_BZIMAGE,
	FORMAT_VMLINUX, /* any linked x86-64 ELF file */
	FORMAT_MODULE,	/* any relocatable one */
	FORMAT_UKI,
	FORMAT_DEB,
	FORMAT_RPM,
	FORMAT_PKG, /* pacman's. Only package_format() tells this and the next. */
	FORMAT_TAR,
	FORMAT_OTHER,
};

struct identity {
	enum format format;
	const char *what;   /* "a unified kernel image", "a kernel for arm64" */
	const char *advice; /* how to get from there to a bzImage */
};

struct identity format_identify(struct bytes file);
/* "bzImage", "vmlinux", "module", "uki", "deb", "rpm", "pkg" or "tar". */
const char *format_name(enum format format);
bool format_is_package(enum format format);

/* The offset of a PE file's signature; 0 if it is none. */
size_t pe_header(struct bytes file);
/* 0, -ENOENT, or -ENODATA where the file ends before the section does. */
int pe_section(struct bytes file, const char *name, struct bytes *section);
