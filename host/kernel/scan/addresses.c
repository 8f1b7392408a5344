#include "host/kernel/kernel.h"

static uint64_t address_at(const void *items, size_t index, size_t item_size)
{
	uint64_t address;

	memcpy(&address, (const char *)items + index * item_size, sizeof(address));
	return address;
}

static int compare_addresses(const void *a, const void *b)
{
	uint64_t left = address_at(a, 0, 0), right = address_at(b, 0, 0);

	return (left > right) - (left < right);
}

void sort_by_address(void *items, size_t count, size_t item_size)
{
	/* The kernel's own tables come sorted. */
	for (size_t i = 1; i < count; i++) {
		if (address_at(items, i - 1, item_size) > address_at(items, i, item_size)) {
			qsort(items, count, item_size, compare_addresses);
			return;
		}
	}
}

size_t rank_of_address(const void *items, size_t count, size_t item_size, uint64_t address)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (address_at(items, middle, item_size) <= address)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}
