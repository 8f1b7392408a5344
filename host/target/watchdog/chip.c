#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/io.h"
#include "lib/recipe.h"

#include <fcntl.h>
#include <glob.h>

#define PCI_HEADER_SIZE 64

bool pci_function_read(const char *sysfs, unsigned int device, unsigned int function,
		       struct pci_function *pci)
{
	auto_free char *path =
		xasprintf("%s/bus/pci/devices/0000:00:%02x.%u/config", sysfs, device, function);
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t got;

	*pci = (struct pci_function){ .address = device << 11 | function << 8 };
	got = fd < 0 ? 0 : read(fd, pci->words, sizeof(pci->words));
	pci->size = got < 0 ? 0 : (size_t)got;
	return pci->size >= PCI_HEADER_SIZE;
}

static void add_access(char **recipe, const struct recipe_access *access)
{
	uint32_t mask = access->mask & recipe_all_bits(access->width);

	xappend(recipe, "%c%c%u:%x:%x:%x,", access->action, access->space, access->width,
		access->address, access->value & mask, mask);
}

void chip_expect(struct chip *chip, const struct pci_function *pci, unsigned int offset,
		 unsigned int width)
{
	const struct recipe_access access = { .action = RECIPE_EXPECT,
					      .space = RECIPE_PCI,
					      .width = width,
					      .address = pci->address | offset,
					      .value = pci->words[offset / 4] >> offset % 4 * 8,
					      .mask = UINT32_MAX };

	add_access(&chip->arm, &access);
	add_access(&chip->disarm, &access);
}

void recipe_add_write(char **recipe, char space, unsigned int width, uint32_t address,
		      uint32_t value, uint32_t mask)
{
	add_access(recipe,
		   &(struct recipe_access){ RECIPE_WRITE, space, width, address, value, mask });
}

static bool has_pci_device(const char *sysfs, const char *alias)
{
	auto_free char *pattern = xasprintf("%s/bus/pci/devices/*/modalias", sysfs);
	CLEANUP(globfree) glob_t found = { 0 };
	char text[128];

	if (glob(pattern, 0, NULL, &found))
		return false;
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (!read_value(found.gl_pathv[i], text, sizeof(text)) && starts_with(text, alias))
			return true;
	return false;
}

void chip_identify(const char *sysfs, uint32_t seconds, struct chip *chip)
{
	*chip = (struct chip){ .kind = CHIP_NONE };
	if (wdat_identify(sysfs, seconds, chip) || tco_identify(sysfs, seconds, chip))
		return;
	if (has_pci_device(sysfs, "pci:v00008086d000025AB"))
		chip->kind = CHIP_I6300ESB;
	else if (has_pci_device(sysfs, "pci:v00001022d0000790B") ||
		 has_pci_device(sysfs, "pci:v00001022d0000780B"))
		chip->kind = CHIP_SP5100;
}

void chip_free(struct chip *chip)
{
	free(chip->arm);
	free(chip->disarm);
	chip->arm = chip->disarm = NULL;
}
