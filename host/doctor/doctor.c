/* The list of checks, and its two views. */
#include "host/doctor/doctor.h"
#include "host/target/target.h"

#include <sys/utsname.h>

#define INDENT 21

static const char *const verdict_names[] = { [DOCTOR_PASS] = "pass",
					     [DOCTOR_WARN] = "warn",
					     [DOCTOR_UNKNOWN] = "unknown",
					     [DOCTOR_FAIL] = "fail" };

void doctor_add(struct doctor *doctor, const char *name, enum doctor_verdict verdict,
		const char *message, const char *fix)
{
	*APPEND(doctor->checks.items, doctor->checks.count) =
		(struct doctor_check){ name, verdict, xstrdup(message), fix ? xstrdup(fix) : NULL };
}

enum doctor_verdict doctor_verdict(const struct doctor *doctor)
{
	enum doctor_verdict worst = DOCTOR_PASS;

	for (size_t i = 0; i < doctor->checks.count; i++)
		if (doctor->checks.items[i].verdict > worst)
			worst = doctor->checks.items[i].verdict;
	return worst;
}

void doctor_print_text(const struct doctor *doctor)
{
	static const char *const headlines[] = {
		[DOCTOR_PASS] = "This machine is ready for a sweep.",
		[DOCTOR_WARN] = "A sweep can run on this machine, with the limits below.",
		[DOCTOR_UNKNOWN] = "bootvet can't tell whether this machine is ready for a sweep.",
		[DOCTOR_FAIL] = "A sweep can't be installed on this machine as it is.",
	};

	puts(headlines[doctor_verdict(doctor)]);
	for (size_t i = 0; i < doctor->checks.count; i++) {
		const struct doctor_check *check = &doctor->checks.items[i];
		auto_free char *start =
			xasprintf("  %-9s %s", check->name, verdict_names[check->verdict]);

		print_wrapped(start, INDENT, "%s", check->message);
		if (check->fix)
			print_wrapped("", INDENT, "fix: %s", check->fix);
	}
	printf("A slot with the default keys takes about %.0f s, with its reboot.\n",
	       doctor->slot_seconds);
}

/* What a bug report needs, and nothing that tells one machine of a model from another. */
static json_t *machine_json(void)
{
	static const char *const names[] = { "sys_vendor", "product_name", "bios_version" };
	struct utsname system = { 0 };
	char value[128];
	json_t *json;

	uname(&system);
	machine_cpuinfo(machine_live(), "model name", value, sizeof(value));
	json = json_pack("{ss so so sb sb}", "bootvet", BOOTVET_VERSION, "release",
			 json_text(system.release), "cpu", json_text(*value ? value : NULL), "uefi",
			 firmware_is_uefi(), "secure_boot", firmware_secure_boot());
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		machine_value(machine_live(), value, sizeof(value), "/sys/class/dmi/id/%s",
			      names[i]);
		json_object_set_new(json, names[i], json_text(*value ? value : NULL));
	}
	return json;
}

void doctor_print_json(const struct doctor *doctor)
{
	json_t *checks = json_array();

	for (size_t i = 0; i < doctor->checks.count; i++) {
		const struct doctor_check *check = &doctor->checks.items[i];

		json_array_append_new(checks, json_pack("{ss ss so so}", "name", check->name,
							"verdict", verdict_names[check->verdict],
							"message", json_text(check->message), "fix",
							json_text(check->fix)));
	}
	json_print(stdout,
		   json_pack("{ss so sf so}", "verdict", verdict_names[doctor_verdict(doctor)],
			     "checks", checks, "slot_seconds", doctor->slot_seconds, "machine",
			     machine_json()));
}

void doctor_free(struct doctor *doctor)
{
	for (size_t i = 0; i < doctor->checks.count; i++) {
		free(doctor->checks.items[i].message);
		free(doctor->checks.items[i].fix);
	}
	free(doctor->checks.items);
}
