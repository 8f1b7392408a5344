/* A kernel, package or module through "scan" and "check". A second part is its config. */
#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "tests/fuzz/harness.h"

int __real_blob_map(const char *path, struct blob *blob);
int __wrap_blob_map(const char *path, struct blob *blob);

/* On the heap, since ASan doesn't see a read beyond the end of a mapped file. */
int __wrap_blob_map(const char *path, struct blob *blob)
{
	auto_blob struct blob mapped = { 0 };
	int err = __real_blob_map(path, &mapped);

	if (err)
		return err;
	*blob = (struct blob){ .data = xreallocarray(NULL, mapped.size, 1), .size = mapped.size };
	memcpy(blob->data, mapped.data, mapped.size);
	return 0;
}

static void use(const char *kernel, const struct scan_result *scan)
{
	auto_check_result struct check_result judgement = { 0 };
	static struct cpu cpu;

	scan_print(kernel, scan, true);
	fuzz_check_output(false);
	json_print(stdout, scan_json(kernel, scan));
	fuzz_check_output(true);
	fuzz_require(cpu.named || !cpu_open("core2", &cpu), "the harness names no CPU");
	judge(scan, &cpu, &judgement);
}

enum exit_status fuzz_one(struct bytes input)
{
	struct scan_request request = { .kernel = fuzz_file(FUZZ_FIRST, fuzz_part(&input)) };
	auto_scan_result struct scan_result scan = { 0 };
	int err;

	request.config = input.size ? fuzz_file(FUZZ_SECOND, input) : NULL;
	err = scan_run(&request, &scan);
	if (!err)
		use(request.kernel, &scan);
	image_drop_closed();
	return err ? EXIT_ERROR : EXIT_WELL;
}
