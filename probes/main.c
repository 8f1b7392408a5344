/* The image's second program. The init runs it once for each step of a slot. */
#include "lib/image.h"
#include "lib/io.h"
#include "lib/number.h"
#include "probes/cpu/cpu.h"
#include "probes/helper.h"
#include "probes/payload/payload.h"
#include "probes/profile/profile.h"

#include <errno.h>
#include <fcntl.h>

static void emit_to_init(struct probe_context *context, const struct record *record)
{
	char line[RECORD_MAX + 1];

	(void)context;
	/* One write, so that the lines of a probe's processes don't mix. */
	memcpy(line, record->text, record->length);
	line[record->length] = '\n';
	write_all(STEP_RECORDS_FD, line, record->length + 1);
}

static int step_main(int argc, char **argv)
{
	struct probe_context context = { .emit = emit_to_init };
	auto_strlist struct strlist records = { 0 };
	CLEANUP(plan_free) struct plan plan = { 0 };
	int err;

	if (argc != 3 || parse_u32(argv[2], &context.variant))
		return 2;
	fcntl(STEP_RECORDS_FD, F_SETFD, FD_CLOEXEC);
	context.step = argv[1];

	err = plan_read_records(PLAN_PATH, &records);
	if (!err)
		err = plan_parse(&records, &plan);
	if (err) {
		probe_fail(&context, "can't read the plan: %s", strerror(-err));
		return 1;
	}
	context.plan = &plan;
	context.probe = payload_probe(&context);
	if (!context.probe)
		context.probe = probe_find(context.step);
	if (!context.probe) {
		probe_fail(&context, "the image has no such probe");
		return 1;
	}
	context.runs = plan.runs;
	err = profile_run_step(&context);
	if (context.probe->stage != PROBE_GATE)
		vectors_recheck(&context, streq(context.step, "tunes"));
	return err && err != -EOPNOTSUPP;
}

static const struct probe_helper step = { "step", step_main };
PROBE_HELPER_REGISTER(step);

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < REGISTRY_SIZE(bootvet_helpers); i++)
		if (streq(argv[1], REGISTRY_AT(bootvet_helpers, i)->name))
			return REGISTRY_AT(bootvet_helpers, i)->main(argc - 1, argv + 1);
	fputs("This program is a part of bootvet's image. Run bootvet instead.\n", stderr);
	return 2;
}
