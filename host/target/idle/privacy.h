/* What a capture may say of the files that can tell one machine or person from another. */
#pragma once

/* The file's text as a capture holds it, in new memory. */
char *without_private(const char *path, const char *text);
