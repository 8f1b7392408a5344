#include "host/base/base.h"

/* The capacity is the next power of two, so it needs no field of its own. */
void *array_grow(void *array, size_t count, size_t size)
{
	if (!array || (count & (count - 1)) == 0)
		array = xreallocarray(array, count ? 2 * count : 1, size);
	memset((char *)array + count * size, 0, size);
	return array;
}
