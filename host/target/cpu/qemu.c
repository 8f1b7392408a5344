/* QEMU's CPU models and bootvet's other names for a CPU, each in the other's terms. */
#include "qemu/qemu.h"
#include "host/base/base.h"
#include "host/target/cpu/formats.h"
#include "host/target/target.h"

/* Those that QEMU knows by name, besides all of the x86-64 levels. */
static const enum feature extras[] = {
	FEATURE_ADX, FEATURE_TBM,	FEATURE_RDRAND, FEATURE_RDSEED, FEATURE_PREFETCHW,
	FEATURE_AES, FEATURE_PCLMULQDQ, FEATURE_SSE4A,	FEATURE_CLWB,	FEATURE_CLFLUSHOPT,
	FEATURE_SHA, FEATURE_FSGSBASE,	FEATURE_RDTSCP, FEATURE_SMAP,
};

bool cpu_read_qemu_model(const char *name, struct cpu *cpu)
{
	struct processor *processor = &cpu->processor;
	struct qemu_model model;

	if (qemu_model_read(name, false, &model))
		return false;
	cpu->source = "qemu";
	processor->has = processor->on_some = feature_set_or(model.has, model.dropped);
	snprintf(processor->model, sizeof(processor->model), "QEMU's %s", name);
	snprintf(processor->vendor, sizeof(processor->vendor), "%.12s", model.vendor);
	return true;
}

static bool qemu_can_name(enum feature feature)
{
	for (size_t i = 0; i < ARRAY_SIZE(extras); i++)
		if (extras[i] == feature)
			return true;
	return feature_info(feature)->level >= 2;
}

char *cpu_as_qemu_model(const char *what)
{
	struct qemu_model known;
	struct cpu cpu;
	char *model;

	if ((!march_find(what) && !is_file(what)) || !qemu_model_read(what, false, &known))
		return xstrdup(what);
	if (cpu_open(what, &cpu))
		return NULL;
	model = xstrdup("qemu64");
	if (streq(cpu.processor.vendor, "GenuineIntel"))
		xappend(&model, ",vendor=GenuineIntel");
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
		if (qemu_can_name(feature))
			xappend(&model, ",%c%s",
				feature_set_has(cpu.processor.has, feature) ? '+' : '-',
				feature == FEATURE_SHA ? "sha-ni" : feature_info(feature)->cpuinfo);
	return model;
}
