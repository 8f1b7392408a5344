#include "host/base/base.h"
#include "host/target/target.h"

#define ORDER GLOBAL_VARIABLE("BootOrder")
/* Firmware counts its own entries up from 0, and may write over one that BootOrder lacks. */
#define FIRST_NUMBER 0x100

static uint16_t *read_order(size_t *count)
{
	uint16_t *order = (uint16_t *)firmware_get(ORDER, count);

	*count = order ? *count / sizeof(*order) : 0;
	return order;
}

uint16_t boot_order_free_number(void)
{
	size_t count;
	auto_free uint16_t *order = read_order(&count);

	for (uint16_t number = FIRST_NUMBER;; number++) {
		auto_free char *name = boot_option_variable(number);
		bool taken = firmware_has(name);

		for (size_t i = 0; i < count; i++)
			taken |= order[i] == number;
		if (!taken)
			return number;
	}
}

int boot_order_forget(uint16_t number)
{
	size_t count, kept = 0;
	auto_free uint16_t *order = read_order(&count);

	for (size_t i = 0; i < count; i++)
		if (order[i] != number)
			order[kept++] = order[i];
	return kept == count ? 0 : firmware_write(ORDER, order, kept * sizeof(*order));
}

/* Shim and GRUB lie in one folder, and may each have an entry. */
static bool is_same_system(const struct boot_option *a, const struct boot_option *b)
{
	auto_free char *first = folder_of(a->file), *second = folder_of(b->file);

	return streq(a->partition, b->partition) && !strcasecmp(first, second);
}

char *boot_order_rival(bool (*exists)(const char *partition, const char *file))
{
	auto_boot_option struct boot_option home = { 0 };
	size_t count;
	auto_free uint16_t *order = read_order(&count);

	if (!boot_option_read_current(&home) || !home.partition || !home.file)
		return NULL;
	for (size_t i = 0; i < count; i++) {
		auto_boot_option struct boot_option first = { 0 };

		if (!boot_option_read(order[i], &first) || !first.active || !first.partition ||
		    !first.file)
			continue;
		if (is_same_system(&first, &home))
			break;
		if (exists(first.partition, first.file))
			return xstrdup(first.description);
	}
	return NULL;
}
