#include "walkers/efi/watchdog.h"

#include "lib/recipe.h"

/* PCI configuration mechanism 1 */
#define PCI_ADDRESS_PORT 0xcf8
#define PCI_DATA_PORT 0xcfc
#define PCI_ENABLE 0x80000000U
#define INTERRUPTS_ON 0x200

static uint32_t port_read(uint32_t port, uint32_t width)
{
	uint32_t value = 0;

	if (width == 1)
		__asm__ volatile("inb %w1, %b0" : "+a"(value) : "d"(port));
	else if (width == 2)
		__asm__ volatile("inw %w1, %w0" : "+a"(value) : "d"(port));
	else
		__asm__ volatile("inl %w1, %0" : "+a"(value) : "d"(port));
	return value;
}

static void port_write(uint32_t port, uint32_t width, uint32_t value)
{
	if (width == 1)
		__asm__ volatile("outb %b0, %w1" : : "a"(value), "d"(port));
	else if (width == 2)
		__asm__ volatile("outw %w0, %w1" : : "a"(value), "d"(port));
	else
		__asm__ volatile("outl %0, %w1" : : "a"(value), "d"(port));
}

/* UEFI maps memory at its physical address. */
static uint32_t memory_read(uint64_t address, uint32_t width)
{
	uint32_t value = 0;

	if (width == 1)
		__asm__ volatile("movb (%1), %b0" : "+a"(value) : "r"(address) : "memory");
	else if (width == 2)
		__asm__ volatile("movw (%1), %w0" : "+a"(value) : "r"(address) : "memory");
	else
		__asm__ volatile("movl (%1), %0" : "+a"(value) : "r"(address) : "memory");
	return value;
}

static void memory_write(uint64_t address, uint32_t width, uint32_t value)
{
	if (width == 1)
		__asm__ volatile("movb %b0, (%1)" : : "a"(value), "r"(address) : "memory");
	else if (width == 2)
		__asm__ volatile("movw %w0, (%1)" : : "a"(value), "r"(address) : "memory");
	else
		__asm__ volatile("movl %0, (%1)" : : "a"(value), "r"(address) : "memory");
}

/* The firmware's timer handlers use the same two ports, so none may run in between. */
static uint32_t pci_read(uint32_t address, uint32_t width)
{
	uint64_t flags;
	uint32_t value;

	__asm__ volatile("pushfq; popq %0; cli" : "=r"(flags) : : "memory");
	port_write(PCI_ADDRESS_PORT, 4, PCI_ENABLE | (address & ~3U));
	value = port_read(PCI_DATA_PORT + (address & 3), width);
	if (flags & INTERRUPTS_ON)
		__asm__ volatile("sti");
	return value;
}

static void write_register(const struct recipe_access *access)
{
	bool port = access->space == RECIPE_PORT;
	uint32_t value = access->value;

	if (access->mask != recipe_all_bits(access->width))
		value |= ~access->mask & (port ? port_read(access->address, access->width)
					       : memory_read(access->address, access->width));
	if (port)
		port_write(access->address, access->width, value);
	else
		memory_write(access->address, access->width, value);
}

static bool is_for_this_machine(const char *recipe)
{
	struct recipe_access access;
	bool identified = false;

	while (recipe_next(&recipe, &access)) {
		if (access.action != RECIPE_EXPECT)
			continue;
		if (pci_read(access.address, access.width) != access.value)
			return false;
		identified = true;
	}
	return identified && (unsigned char)*recipe <= ' ';
}

bool efi_watchdog_run(const char *recipe)
{
	struct recipe_access access;

	if (!is_for_this_machine(recipe))
		return false;
	while (recipe_next(&recipe, &access))
		if (access.action == RECIPE_WRITE)
			write_register(&access);
	return true;
}
