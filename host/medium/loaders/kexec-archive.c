#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "lib/io.h"
#include "lib/record.h"
#include "lib/recovery.h"

/*
 * kexec_file_load() takes 2 GiB at most, and a slot holds the boot files three times as it leaves.
 */
#define LARGEST_BOOT_FILES (1 * GIB)

/* The kernels and archives, each once, end to end. */
struct joined_files {
	FILE *out;
	char *bytes;
	size_t size;
	struct strlist names;
	struct extent {
		uint64_t at, size;
	} extents[2 * PLAN_MAX_VARIANTS];
};

/* Says where the file lies in the record's fields KEY and KEY_bytes. */
static int add_file(struct joined_files *joined, const char *esp, const char *name,
		    struct record *record, const char *key)
{
	auto_free char *path = xasprintf("%s%s", esp, name), *data = NULL;
	auto_free char *size_key = xasprintf("%s_bytes", key);
	size_t index = 0, size = 0;

	while (index < joined->names.count && !streq(joined->names.items[index], name))
		index++;
	if (index == joined->names.count) {
		int err = read_file(path, LARGEST_BOOT_FILES - joined->size, &data, &size);

		if (err == -EFBIG)
			return fail(
				"under kexec each slot holds every kernel and archive in memory, "
				"and these exceed 1 GiB; split the sweep, or use --loader grub");
		if (err)
			return fail("can't read %s: %s", path, strerror(-err));
		xadd(&joined->names, name);
		joined->extents[index] = (struct extent){ joined->size, size };
		if (fwrite(data, 1, size, joined->out) != size || fflush(joined->out))
			return fail("out of memory for the kernels that kexec needs");
	}
	record_add_u64(record, key, joined->extents[index].at);
	record_add_u64(record, size_key, joined->extents[index].size);
	return 0;
}

static int add_variant(struct joined_files *joined, const struct loader_job *job, uint32_t variant,
		       char **records)
{
	const struct boot_entry *entry = &job->bundle->entries[variant];
	struct record record;
	int err;

	record_start(&record, "files");
	record_add_u64(&record, "variant", variant);
	err = add_file(joined, job->esp, entry->kernel, &record, "kernel");
	if (!err)
		err = add_file(joined, job->esp, entry->archive, &record, "archive");
	record_add(&record, "armed", entry->armed ? "1" : NULL);
	record_add(&record, "cmdline", entry->cmdline);
	record_add(&record, "arguments", entry->init_arguments);
	if (!err && record.cut)
		return fail("the cmdline of [variant %s] is too long for kexec; shorten it",
			    job->bundle->plan.variants[variant].name);
	xappend(records, "%s\n", record.text);
	return err;
}

static int write_boot_files(const char *path, const char *records,
			    const struct joined_files *joined)
{
	size_t head = strlen(records) + 1;
	auto_free char *boot_files = xcalloc(head + joined->size, 1);
	struct cpio *cpio = cpio_open(path);

	memcpy(boot_files, records, head);
	memcpy(boot_files + head, joined->bytes, joined->size);
	cpio_add_data(cpio, BOOT_FILES_PATH, 0644, boot_files, head + joined->size);
	return cpio_close(cpio);
}

int kexec_archive_stage(const struct loader_job *job)
{
	auto_free char *path = xasprintf("%s" KEXEC_ARCHIVE, job->esp), *records = xstrdup("");
	struct joined_files joined = { 0 };
	int err = 0;

	joined.out = xmemstream(&joined.bytes, &joined.size);
	for (uint32_t i = 0; i < job->bundle->plan.variant_count && !err; i++)
		if (!job->bundle->plan.variants[i].rejected)
			err = add_variant(&joined, job, i, &records);
	fclose(joined.out);
	if (!err)
		err = write_boot_files(path, records, &joined);
	free(joined.bytes);
	strlist_free(&joined.names);
	return err;
}
