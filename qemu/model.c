#include "qemu/qemu.h"

#include <errno.h>
#include <jansson.h>

#define CPU_PATH_KEY "qom_path: \""

/* A property of the first CPU, or NULL. */
static json_t *cpu_property(struct vm *vm, const char *property)
{
	auto_free char *cpus = vm_monitor(vm, "info hotpluggable-cpus");
	const char *path = cpus ? strstr(cpus, CPU_PATH_KEY) : NULL;
	auto_free char *answer = NULL;
	char command[256];

	if (!path)
		return NULL;
	path += strlen(CPU_PATH_KEY);
	snprintf(command, sizeof(command), "qom-get %.*s %s", (int)strcspn(path, "\""), path,
		 property);
	answer = vm_monitor(vm, command);
	return answer ? json_loads(answer, JSON_DECODE_ANY, NULL) : NULL;
}

/* The word is an X86CPUFeatureWordInfo (qapi/machine.json in QEMU's source). */
static void add_word(json_t *word, struct feature_set *set)
{
	static const char *const registers[] = { "EAX", "EBX", "ECX", "EDX" };
	json_int_t leaf = 0, subleaf = 0, bits = 0;
	const char *reg = "";

	if (json_unpack(word, "{sI s?I ss sI}", "cpuid-input-eax", &leaf, "cpuid-input-ecx",
			&subleaf, "cpuid-register", &reg, "features", &bits))
		return;
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++) {
		const struct feature_info *info = feature_info(feature);

		if (info->leaf == leaf && info->subleaf == subleaf &&
		    streq(registers[info->reg], reg) && (bits >> info->bit & 1))
			feature_set_add(set, feature);
	}
}

static bool read_words(struct vm *vm, const char *property, struct feature_set *set)
{
	json_auto_t *words = cpu_property(vm, property);

	for (size_t i = 0; i < json_array_size(words); i++)
		add_word(json_array_get(words, i), set);
	return json_array_size(words) > 0;
}

static bool read_model(struct vm *vm, struct qemu_model *model)
{
	json_auto_t *vendor = cpu_property(vm, "vendor");

	if (json_is_string(vendor))
		snprintf(model->vendor, sizeof(model->vendor), "%s", json_string_value(vendor));
	return read_words(vm, "feature-words", &model->has) &&
	       read_words(vm, "filtered-features", &model->dropped);
}

static bool is_release_from(struct vm *vm, unsigned long major, unsigned long minor)
{
	auto_free char *version = vm_monitor(vm, "info version");
	char *rest = NULL;
	unsigned long own = version ? strtoul(version, &rest, 10) : 0;

	return own > major || (own == major && *rest && strtoul(rest + 1, NULL, 10) >= minor);
}

/* Both faults show on Opteron_G4 and G5. */
static void find_cure(struct vm *vm, struct qemu_model *model)
{
	/*
	 * QEMU 7.2 doesn't let a guest turn XSAVE on unless the model has one of its extensions
	 * too, and Linux hangs there. No compiler emits XSAVEOPT unasked.
	 */
	const bool hangs = feature_set_has(model->has, FEATURE_XSAVE) &&
			   !feature_set_has(model->has, FEATURE_XSAVEOPT);
	/* Later ones run LZCNT as BSR unless the model has BMI1 (decode_0FBD() in their source). */
	const bool miscounts = feature_set_has(model->has, FEATURE_LZCNT) &&
			       !feature_set_has(model->has, FEATURE_BMI1) &&
			       is_release_from(vm, 9, 1);
	struct feature_set lzcnt = { 0 };

	snprintf(model->cure, sizeof(model->cure), "%s%s", hangs ? ",+xsaveopt" : "",
		 miscounts ? ",-abm" : "");
	if (!miscounts)
		return;
	feature_set_add(&lzcnt, FEATURE_LZCNT);
	model->has = feature_set_minus(model->has, lzcnt);
	feature_set_add(&model->dropped, FEATURE_LZCNT);
}

int qemu_model_read(const char *name, bool kvm, struct qemu_model *model)
{
	auto_strlist struct strlist arguments = { 0 };
	const struct vm_options options = {
		.cpu = name, .kvm = kvm, .memory_mib = 32, .cpus = 1, .arguments = &arguments
	};
	struct vm vm = { 0 };
	/* The firmware may well reset a guest that has nothing to boot. */
	int err = strlist_add(&arguments, "-no-shutdown");

	*model = (struct qemu_model){ 0 };
	if (!err)
		err = vm_start(&vm, &options);
	if (!err) {
		err = read_model(&vm, model) ? 0 : -EPROTO;
		if (!err && !kvm)
			find_cure(&vm, model);
		vm_stop(&vm);
	}
	if (err)
		snprintf(model->errors, sizeof(model->errors), "%s",
			 vm.errors[0] ? vm.errors : "QEMU did not list the model's features");
	return err;
}
