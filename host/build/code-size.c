#include "host/build/private.h"
#include "lib/macro.h"

#include <fcntl.h>
#include <gelf.h>

/* Of one byte, repeated. The gaps between functions are far shorter, and count as code. */
#define SHORTEST_FILL (4 * KIB)

static uint64_t without_fill(const uint8_t *code, size_t size)
{
	uint64_t bytes = 0;

	for (size_t start = 0, end = 0; start < size; start = end) {
		while (end < size && code[end] == code[start])
			end++;
		if (end - start < SHORTEST_FILL)
			bytes += end - start;
	}
	return bytes;
}

uint64_t code_size(const char *vmlinux)
{
	auto_close int fd = open(vmlinux, O_RDONLY | O_CLOEXEC);
	Elf *elf = elf_version(EV_CURRENT) ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
	uint64_t bytes = 0;

	for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
		const Elf_Data *data = elf_rawdata(section, NULL);
		GElf_Shdr header;

		/* Linux 7.2's .data is flagged executable. */
		if (data && data->d_buf && gelf_getshdr(section, &header) &&
		    (header.sh_flags & (SHF_EXECINSTR | SHF_WRITE)) == SHF_EXECINSTR)
			bytes += without_fill(data->d_buf, data->d_size);
	}
	elf_end(elf);
	return bytes;
}
