#include "host/base/base.h"
#include "host/kernel/kernel.h"

static const struct {
	const char *symbol, *why;
	enum init_purpose purpose;
} needs[] = {
	{ "CONFIG_BLK_DEV_INITRD", "to be loaded", INIT_TO_START },
	{ "CONFIG_BINFMT_ELF", "to be started", INIT_TO_START },
	{ "CONFIG_PROC_FS", "to read the command line", INIT_WITHOUT_A_STORE },
	{ "CONFIG_SYSFS", "to find devices", INIT_WITHOUT_A_STORE },
	{ "CONFIG_BLOCK", "to write to the store", INIT_FOR_A_SLOT },
};

char *init_needs_missing(const char *config, enum init_purpose purpose)
{
	char *missing = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(needs); i++)
		if (needs[i].purpose <= purpose && !config_is_built_in(config, needs[i].symbol))
			xappend(&missing, "%s%s=y (%s)", missing ? ", " : "", needs[i].symbol,
				needs[i].why);
	return missing;
}

void init_needs_list(struct strlist *options)
{
	for (size_t i = 0; i < ARRAY_SIZE(needs); i++)
		xaddf(options, "%s=y", needs[i].symbol);
}
