#include "host/base/base.h"
#include "host/bundle/payload/private.h"
#include "host/kernel/kernel.h"

#include <inttypes.h>
#include <sys/param.h>

/* For the kernel, the init and their modules. The tables of pages take a 64th besides. */
#define SYSTEM_MIB 64
/* No cpio member and no file on FAT may have 4 GiB, and the modules lie beside the payloads. */
#define MOST_IN_ARCHIVE (3 * GIB)

void payload_modules(const struct payload *load, struct strlist *names)
{
	for (size_t i = 0; i < load->keys.modules.count; i++)
		xadd(names, load->keys.modules.items[i]);
	/* When it mounts, ext4 may ask the crypto API for its checksum. */
	if (streq(load->keys.scratch, "ext4"))
		xsplit(names, "crc32c ext4", " ");
}

static void check_kernel(struct candidate *candidate, const struct payload *load)
{
	const struct strlist *symbols = &load->keys.needs;
	auto_free char *lacks = NULL, *key = xasprintf("load.%s.lacks", load->name);

	for (size_t i = 0; i < symbols->count; i++) {
		auto_free char *value = config_value(candidate->config, symbols->items[i]);

		if (!value || streq(value, "n") || (streq(value, "m") && !candidate->modules))
			xappend(&lacks, "%s%s%s", lacks ? ", " : "", symbols->items[i],
				value && streq(value, "m") ? " (its module)" : "");
	}
	if (!lacks)
		return;
	section_set(&candidate->settings, key, lacks);
	warn("variant %s will skip the load %s: its kernel lacks %s", candidate->variant->name,
	     load->name, lacks);
}

void payloads_check_kernels(const struct sweep *sweep, struct candidate *candidates)
{
	for (uint32_t i = 0; i < sweep->variant_count; i++)
		for (size_t j = 0; j < sweep->payload_count; j++)
			if (candidates[i].config && !candidates[i].rejected &&
			    sweep_runs_payload(sweep, &sweep->payloads[j]))
				check_kernel(&candidates[i], &sweep->payloads[j]);
}

static int check_load(const struct sweep *sweep, const struct payload *load, uint64_t own,
		      uint64_t archived, uint64_t has)
{
	/* While the kernel unpacks the archive, it holds that twice. */
	uint64_t needs = archived + MAX(own, archived) + SYSTEM_MIB + has / 64;
	auto_free char *problem = NULL;

	if (needs <= has || (!own && !archived))
		return 0;
	problem = xasprintf("the load %s needs about %" PRIu64 " MiB of RAM, and the machine has "
			    "%" PRIu64 "; give it more, or %s",
			    load->name, needs, has,
			    archived ? "name a payload_partition" : "set \"scratch = ext4\"");
	sweep_place(sweep, &load->section, NULL);
	if (!streq(sweep->keys.preflight, "warn"))
		return fail("%s", problem);
	warn("%s", problem);
	return 0;
}

int payloads_check_memory(const struct payloads *payloads, const struct sweep *sweep,
			  const struct target *target)
{
	uint64_t archived = payloads->in_archives ? howmany(payloads->bytes, MIB) : 0;
	uint64_t has = target->memory_mib ? target->memory_mib : sweep->keys.target_memory;
	int err = 0;

	if (archived * MIB > MOST_IN_ARCHIVE)
		return fail("the payloads have %" PRIu64 " MiB, and an archive takes %llu; name a "
			    "payload_partition, or fewer loads",
			    archived, MOST_IN_ARCHIVE / MIB);
	for (size_t i = 0; has && i < sweep->payload_count && !err; i++)
		if (sweep_runs_payload(sweep, &sweep->payloads[i]))
			err = check_load(sweep, &sweep->payloads[i], payloads->loads[i].ram_mib,
					 archived, has);
	message_place(NULL, 0);
	return err;
}
