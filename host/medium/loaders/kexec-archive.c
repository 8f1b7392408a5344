#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "lib/io.h"
#include "lib/record.h"
#include "lib/recovery.h"

/* kexec_file_load() takes 2 GiB at most, and a slot holds the cargo three times as it leaves. */
#define LARGEST_CARGO (1 * GIB)

/* The kernels and archives, each once, end to end. */
struct hold {
	FILE *out;
	char *bytes;
	size_t size;
	struct strlist names;
	struct berth {
		uint64_t at, size;
	} berths[2 * PLAN_MAX_VARIANTS];
};

/* Says where the file lies in the record's fields KEY and KEY_bytes. */
static int stow(struct hold *hold, const char *esp, const char *name, struct record *record,
		const char *key)
{
	auto_free char *path = xasprintf("%s%s", esp, name), *data = NULL;
	auto_free char *size_key = xasprintf("%s_bytes", key);
	size_t index = 0, size = 0;

	while (index < hold->names.count && !streq(hold->names.items[index], name))
		index++;
	if (index == hold->names.count) {
		int err = read_file(path, LARGEST_CARGO - hold->size, &data, &size);

		if (err == -EFBIG)
			return fail("under kexec each slot holds every kernel and archive in "
				    "memory, and "
				    "these exceed 1 GiB; split the sweep, or use --loader grub");
		if (err)
			return fail("can't read %s: %s", path, strerror(-err));
		xadd(&hold->names, name);
		hold->berths[index] = (struct berth){ hold->size, size };
		if (fwrite(data, 1, size, hold->out) != size || fflush(hold->out))
			return fail("out of memory for the kernels that kexec needs");
	}
	record_add_u64(record, key, hold->berths[index].at);
	record_add_u64(record, size_key, hold->berths[index].size);
	return 0;
}

static int stow_variant(struct hold *hold, const struct loader_job *job, uint32_t variant,
			char **records)
{
	const struct boot_entry *entry = &job->bundle->entries[variant];
	struct record record;
	int err;

	record_start(&record, "cargo");
	record_add_u64(&record, "variant", variant);
	err = stow(hold, job->esp, entry->kernel, &record, "kernel");
	if (!err)
		err = stow(hold, job->esp, entry->archive, &record, "archive");
	record_add(&record, "armed", entry->armed ? "1" : NULL);
	record_add(&record, "cmdline", entry->cmdline);
	record_add(&record, "arguments", entry->init_arguments);
	if (!err && record.cut)
		return fail("the cmdline of [variant %s] is too long for kexec; shorten it",
			    job->bundle->plan.variants[variant].name);
	xappend(records, "%s\n", record.text);
	return err;
}

static int write_cargo(const char *path, const char *records, const struct hold *hold)
{
	size_t head = strlen(records) + 1;
	auto_free char *cargo = xcalloc(head + hold->size, 1);
	struct cpio *cpio = cpio_open(path);

	memcpy(cargo, records, head);
	memcpy(cargo + head, hold->bytes, hold->size);
	cpio_add_data(cpio, CARGO_PATH, 0644, cargo, head + hold->size);
	return cpio_close(cpio);
}

int kexec_archive_stage(const struct loader_job *job)
{
	auto_free char *path = xasprintf("%s" KEXEC_ARCHIVE, job->esp), *records = xstrdup("");
	struct hold hold = { 0 };
	int err = 0;

	hold.out = xmemstream(&hold.bytes, &hold.size);
	for (uint32_t i = 0; i < job->bundle->plan.variant_count && !err; i++)
		if (!job->bundle->plan.variants[i].rejected)
			err = stow_variant(&hold, job, i, &records);
	fclose(hold.out);
	if (!err)
		err = write_cargo(path, records, &hold);
	free(hold.bytes);
	strlist_free(&hold.names);
	return err;
}
