#include "host/smoke/smoke.h"
#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/clock.h"

/* How long one round of looking at every running boot takes. */
#define ROUND (40 * NS_PER_MS)
/* Nothing is gained by waiting for a kernel whose code QEMU misreads. */
#define ASTRAY_SECONDS 5

int smoke_add_rows(struct smoke *smoke, const struct strlist *models, unsigned int level)
{
	smoke->rows = xcalloc(models->count + 1, sizeof(*smoke->rows));
	for (size_t i = 0; i < models->count && !stop_asked(); i++) {
		struct smoke_row *row = &smoke->rows[smoke->count];

		row->name = models->items[i];
		free(row->cpu);
		row->cpu = cpu_as_qemu_model(row->name);
		if (!row->cpu)
			return failure();
		if (qemu_model_read(row->cpu, false, &row->model))
			return fail(QEMU_MODEL_ERROR, row->name, row->model.errors);
		row->level =
			feature_set_level_met(feature_set_or(row->model.has, row->model.dropped));
		smoke->count += row->level >= level;
	}
	if (stop_asked())
		return -EINTR;
	return smoke->count ? 0 : fail("no model is of level %u or above; lower --level", level);
}

static void start_row(const struct smoke *smoke, struct smoke_row *row,
		      const struct boot_options *how)
{
	auto_free char *cpu = xasprintf("%s%s", row->cpu, row->model.cure);
	struct boot_options options = *how;

	if (runs_astray(&smoke->subject, &row->model) && options.timeout > ASTRAY_SECONDS)
		options.timeout = ASTRAY_SECONDS;
	options.cpu = cpu;
	options.kernel = smoke->subject.bzimage;
	options.initrd = smoke->subject.initrd;
	boot_start(&row->boot, &options);
}

/* Returns how many of the first rows are still running, or a negative errno. */
static int watch_rows(struct smoke *smoke, size_t started, uint32_t jobs)
{
	int running = 0;

	for (size_t i = 0; i < started; i++) {
		struct smoke_row *row = &smoke->rows[i];

		boot_watch(&row->boot, now_ns() + ROUND / jobs);
		if (row->boot.end == BOOT_FAILED)
			return fail("QEMU failed on the model %s: %s", row->name,
				    row->boot.vm.errors[0] ? row->boot.vm.errors : "it was killed");
		running += row->boot.end == BOOT_RUNNING;
	}
	return stop_asked() ? -EINTR : running;
}

int smoke_run(struct smoke *smoke, const struct boot_options *how, uint32_t jobs)
{
	size_t started = 0;
	int running = 0;

	while (started < smoke->count || running) {
		for (; started < smoke->count && (uint32_t)running < jobs; running++)
			start_row(smoke, &smoke->rows[started++], how);
		running = watch_rows(smoke, started, (uint32_t)running);
		if (running < 0)
			return running;
	}
	for (struct smoke_row *row = smoke->rows; row < smoke->rows + smoke->count; row++)
		diagnose(&smoke->subject, &row->model, &row->boot, &row->diagnosis);
	return 0;
}

int smoke_save_consoles(const struct smoke *smoke, const char *folder)
{
	int err = 0;

	for (size_t i = 0; i < smoke->count && !err; i++) {
		auto_free char *path = xasprintf("%s/%s.log", folder, smoke->rows[i].name);

		for (char *slash = path + strlen(folder) + 1; (slash = strchr(slash, '/'));)
			*slash = '_';
		err = put_text(path, smoke->rows[i].boot.console);
	}
	return err;
}

size_t smoke_count_blamed(const struct smoke *smoke, enum blame blame)
{
	size_t count = 0;

	for (size_t i = 0; i < smoke->count; i++)
		count += smoke->rows[i].diagnosis.blame == blame;
	return count;
}

void smoke_free(struct smoke *smoke)
{
	for (size_t i = 0; i < smoke->count; i++) {
		boot_free(&smoke->rows[i].boot);
		diagnosis_free(&smoke->rows[i].diagnosis);
	}
	for (size_t i = 0; smoke->rows && i <= smoke->count; i++)
		free(smoke->rows[i].cpu);
	free(smoke->rows);
	subject_close(&smoke->subject);
	*smoke = (struct smoke){ 0 };
}
