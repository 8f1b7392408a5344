/*
 * The watchdog that ACPI's WDAT table describes, access by access. It is read as Linux reads it:
 * drivers/acpi/acpi_watchdog.c, drivers/watchdog/wdat_wdt.c and include/acpi/actbl3.h.
 */
#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/io.h"
#include "lib/recipe.h"

#define ENABLED 1
#define NO_PCI_DEVICE 0xff
#define SPACE_MEMORY 0
#define SPACE_PORT 1
#define RTC_FIRST_PORT 0x70
#define RTC_LAST_PORT 0x73
#define PCI_SUBSYSTEM 0x2c
/* A recipe must fit a record of the plan. */
#define LONGEST_RECIPE 1000

enum action {
	RESET = 1,
	SET_COUNTDOWN = 6,
	SET_RUNNING = 9,
	SET_STOPPED = 11,
	SET_REBOOT = 17,
};

enum instruction {
	WRITE_VALUE = 2,
	WRITE_COUNTDOWN = 3,
	PRESERVE = 0x80,
};

struct __attribute__((packed)) entry {
	uint8_t action, instruction, reserved[2];
	uint8_t space, bit_width, bit_offset, access_size;
	uint64_t address;
	uint32_t value, mask;
};

struct __attribute__((packed)) table {
	uint8_t headers[40];
	uint16_t segment;
	uint8_t bus, device, function, reserved[3];
	uint32_t period_ms, max_count, min_count;
	uint8_t flags, reserved_too[3];
	uint32_t count;
	struct entry entries[];
};

/* Linux passes over such a table, and uses the chipset's own driver. */
static bool uses_rtc(const struct table *table)
{
	for (uint32_t i = 0; i < table->count; i++)
		if (table->entries[i].space == SPACE_PORT &&
		    table->entries[i].address >= RTC_FIRST_PORT &&
		    table->entries[i].address <= RTC_LAST_PORT)
			return true;
	return false;
}

static bool add_entry(char **recipe, const struct entry *entry, uint32_t countdown)
{
	int instruction = entry->instruction & ~PRESERVE;
	uint32_t value = instruction == WRITE_VALUE ? entry->value : countdown;

	if ((instruction != WRITE_VALUE && instruction != WRITE_COUNTDOWN) ||
	    entry->space > SPACE_PORT || entry->access_size < 1 || entry->access_size > 3 ||
	    entry->bit_offset > 31 || !entry->address ||
	    entry->address > (entry->space == SPACE_MEMORY ? UINT32_MAX : UINT16_MAX))
		return false;
	recipe_add_write(recipe, entry->space == SPACE_MEMORY ? RECIPE_MEMORY : RECIPE_PORT,
			 1U << (entry->access_size - 1), (uint32_t)entry->address,
			 (value & entry->mask) << entry->bit_offset,
			 entry->instruction & PRESERVE ? entry->mask << entry->bit_offset
						       : UINT32_MAX);
	return strlen(*recipe) < LONGEST_RECIPE;
}

/* Fails if the table lacks an action that is needed, or has one that a recipe can't express. */
static bool add_action(char **recipe, const struct table *table, enum action action,
		       uint32_t countdown)
{
	bool found = action == SET_REBOOT;

	for (uint32_t i = 0; i < table->count; i++) {
		if (table->entries[i].action != action)
			continue;
		if (!add_entry(recipe, &table->entries[i], countdown))
			return false;
		found = true;
	}
	return found;
}

static bool write_recipes(const char *sysfs, const struct table *table, uint32_t seconds,
			  struct chip *chip)
{
	uint32_t countdown = seconds * 1000 / table->period_ms;
	struct pci_function host_bridge;

	if (countdown < table->min_count || countdown > table->max_count ||
	    !pci_function_read(sysfs, 0, 0, &host_bridge))
		return false;
	/* The table names no device, so the board stands for it. */
	chip_expect(chip, &host_bridge, 0, 4);
	chip_expect(chip, &host_bridge, PCI_SUBSYSTEM, 4);
	return add_action(&chip->arm, table, SET_COUNTDOWN, countdown) &&
	       add_action(&chip->arm, table, RESET, countdown) &&
	       add_action(&chip->arm, table, SET_REBOOT, 0) &&
	       add_action(&chip->arm, table, SET_RUNNING, 0) &&
	       add_action(&chip->disarm, table, SET_STOPPED, 0);
}

bool wdat_identify(const char *sysfs, uint32_t seconds, struct chip *chip)
{
	auto_free char *path = xasprintf("%s/firmware/acpi/tables/WDAT", sysfs), *bytes = NULL;
	const struct table *table;
	size_t size = 0;

	if (!is_file(path))
		return false;
	if (read_file(path, 64 * KIB, &bytes, &size)) {
		chip->kind = CHIP_WDAT;
		return true;
	}
	/* With any other table, even one that it can't use, Linux leaves the TCO alone. */
	table = (const struct table *)bytes;
	if (size < sizeof(*table) || table->count > (size - sizeof(*table)) / sizeof(struct entry))
		return true;
	if (uses_rtc(table))
		return false;
	if (!(table->flags & ENABLED) || !table->period_ms || table->segment != NO_PCI_DEVICE ||
	    (table->bus & table->device & table->function) != NO_PCI_DEVICE)
		return true;
	chip->kind = CHIP_WDAT;
	if (!write_recipes(sysfs, table, seconds, chip))
		chip_free(chip);
	return true;
}
