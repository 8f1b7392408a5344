#include "probes/profile/profile.h"

#include <elf.h>
#include <errno.h>

int identity_read_text(FILE *symbols, struct text_span *text)
{
	char line[1024];

	*text = (struct text_span){ 0 };
	while (!(text->start && text->end) && fgets(line, sizeof(line), symbols)) {
		const char *name = strrchr(line, ' ');

		if (name && streq(name, " _stext\n"))
			text->start = strtoull(line, NULL, 16);
		if (name && streq(name, " _etext\n"))
			text->end = strtoull(line, NULL, 16);
	}
	return text->start && text->end > text->start ? 0 : -ENOENT;
}

static size_t padded(uint32_t size)
{
	return ((size_t)size + 3) & ~(size_t)3;
}

int identity_read_build_id(const void *notes, size_t size, char id[BUILD_ID_BYTES])
{
	const unsigned char *bytes = notes;
	Elf64_Nhdr note;

	for (size_t at = 0; at + sizeof(note) <= size;) {
		size_t name = at + sizeof(note), value;

		memcpy(&note, bytes + at, sizeof(note));
		value = name + padded(note.n_namesz);
		at = value + padded(note.n_descsz);
		if (at > size || note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof("GNU") ||
		    memcmp(bytes + name, "GNU", sizeof("GNU")) != 0 || !note.n_descsz ||
		    note.n_descsz > BUILD_ID_BYTES / 2)
			continue;
		for (size_t i = 0; i < note.n_descsz; i++)
			snprintf(id + 2 * i, 3, "%02x", bytes[value + i]);
		return 0;
	}
	return -ENOENT;
}
