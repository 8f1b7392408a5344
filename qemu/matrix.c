#include "qemu/qemu.h"

#include <errno.h>

EMBED_TEXT(matrix_default, "qemu/matrix.txt");

int matrix_parse(const char *text, struct strlist *models, unsigned int *line)
{
	for (*line = 1; *text; ++*line) {
		const char *word = text + strspn(text, " \t");
		size_t length = strcspn(word, " \t#\n");
		const char *after = word + length + strspn(word + length, " \t");

		if (*after && *after != '#' && *after != '\n')
			return -EINVAL;
		if (length && strlist_add_bytes(models, word, length))
			return -ENOMEM;
		text = strchrnul(after, '\n');
		text += *text == '\n';
	}
	return 0;
}
