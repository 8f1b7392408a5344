/* A folder that describes a machine, so that another can pack a sweep for it (docs/home.md). */
#include "host/target/home/private.h"

#include <inttypes.h>

#define RECORDS "home"
#define CAPTURE "capture"
#define MICROCODE "microcode"
#define FIRMWARE "firmware"
#define HEAD "target"
#define FORMAT "1"
#define ADVICE "run \"sudo bootvet describe -o DIR\" on the target, and copy the whole folder"

static int write_capture(const char *folder)
{
	CLEANUP(recording_free) struct recording recording = { 0 };
	auto_free char *path = xasprintf("%s/" CAPTURE, folder), *text = NULL;
	size_t size = 0;
	FILE *out;
	int err = record_machine(machine_live(), &recording);

	if (err)
		return fail("can't read this machine: %s", strerror(-err));
	out = xmemstream(&text, &size);
	recording_print(out, &recording);
	fclose(out);
	return put_text(path, text);
}

static int copy_into(const char *folder, const char *name, const char *source)
{
	auto_free char *path = xasprintf("%s/%s", folder, name);

	return copy_file(source, path);
}

static int write_records(const struct target *target, const char *folder)
{
	auto_free char *path = xasprintf("%s/" RECORDS, folder), *text = NULL;
	struct record head;

	record_start(&head, HEAD " format=" FORMAT);
	record_add_u64(&head, "records", target->home.records.count);
	record_add_u64(&head, "memory_mib", target->memory_mib);
	record_add(&head, "microcode", target->microcode_revision);
	record_add(&head, "microcode_file", target->microcode ? "1" : NULL);
	text = xasprintf("%s\n", head.text);
	for (size_t i = 0; i < target->home.records.count; i++)
		xappend(&text, "%s\n", target->home.records.items[i]);
	return put_text(path, text);
}

int target_write_description(const struct target *target, const char *folder)
{
	auto_strlist struct strlist files = { 0 };
	int err = rmdir(folder) && errno != ENOENT
			  ? fail("%s exists and is no empty folder; choose another -o", folder)
			  : write_capture(folder);

	home_list(&target->home, "firmware", "file", &files);
	for (size_t i = 0; i < files.count && !err; i++) {
		auto_free char *name = xasprintf(FIRMWARE "/%s", files.items[i]);
		auto_free char *source = xasprintf("%s/%s", target->home.firmware, files.items[i]);

		err = copy_into(folder, name, source);
	}
	if (!err && target->microcode)
		err = copy_into(folder, MICROCODE, target->microcode);
	/* Last, so that a description that was cut short is none. */
	return err ? err : write_records(target, folder);
}

static int check_firmware(const struct home *home)
{
	auto_strlist struct strlist files = { 0 };

	home_list(home, "firmware", "file", &files);
	for (size_t i = 0; i < files.count; i++) {
		auto_free char *path = xasprintf("%s/%s", home->firmware, files.items[i]);

		if (strstr(files.items[i], "../") || !is_file(path))
			return fail("the description has no firmware file %s; " ADVICE, path);
	}
	return 0;
}

int target_read_description(struct target *target, const char *folder)
{
	auto_free char *path = xasprintf("%s/" RECORDS, folder);
	auto_strlist struct strlist lines = { 0 };
	uint64_t count = 0;
	const char *head;

	if (!is_file(path))
		return fail("%s is no description of a machine; " ADVICE, folder);
	if (text_read_lines(path, "description", &lines))
		return failure();
	head = lines.count ? lines.items[0] : "";
	for (size_t i = 1; i < lines.count; i++)
		if (*lines.items[i])
			xadd(&target->home.records, lines.items[i]);
	if (!record_is(head, HEAD) || !record_has(head, "format", FORMAT) ||
	    !record_get_u64(head, "records", &count) || count != target->home.records.count)
		return fail("%s is damaged, or from a later bootvet; " ADVICE, path);
	record_get_u64(head, "memory_mib", &target->memory_mib);
	target->microcode_revision = record_dup(head, "microcode");
	if (record_has(head, "microcode_file", "1"))
		target->microcode = xasprintf("%s/" MICROCODE, folder);
	target->home.firmware = xasprintf("%s/" FIRMWARE, folder);
	target->capture = xasprintf("%s/" CAPTURE, folder);
	if (!target->cpu)
		target->cpu = target->capture;
	return check_firmware(&target->home);
}
