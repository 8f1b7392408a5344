/* Whether a sweep can be armed here, and whether the machine comes home from a hang. */
#include "host/bundle/bundle.h"
#include "host/doctor/doctor.h"
#include "host/medium/medium.h"
#include "host/target/target.h"

#define AS_ROOT "run \"sudo bootvet doctor\""
/* A distribution's kernel with its disk drivers, twice. */
#define ROOM_FOR_TWO_KERNELS (64 * MIB)
#define WATCHDOG_SECONDS 60

/* Install's errors say what is wrong, and after a semicolon what to do. */
static void add_refusal(struct doctor *doctor, const char *name, char *refusal)
{
	char *fix = strstr(refusal, "; "), *id = strstr(refusal, " PARTUUID=");

	if (id)
		memcpy(id, " it", sizeof(" it"));
	if (fix)
		*fix = '\0';
	doctor_add(doctor, name, DOCTOR_FAIL, refusal,
		   fix ? fix + 2 : "mend that, or boot a USB stick from \"bootvet pack\"");
}

static void check_store(struct doctor *doctor, const struct machine_survey *survey)
{
	auto_free char *message =
		xasprintf("%s can hold the kernels and the results, and has %llu MiB to spare",
			  survey->folder, survey->room / MIB);
	const bool ample = survey->room >= ROOM_FOR_TWO_KERNELS;

	doctor_add(doctor, "store", ample ? DOCTOR_PASS : DOCTOR_WARN, message,
		   ample ? NULL
			 : "remove old kernels there, or boot a USB stick from \"bootvet pack\"");
}

static void check_watchdog(struct doctor *doctor, bool loader_arms)
{
	CLEANUP(chip_free) struct chip chip = { 0 };
	enum watchdog_proof proof = watchdog_proof_saved(SAVED_RESULTS);
	auto_free char *seen =
		xasprintf("there is a hardware watchdog. %s", watchdog_proof_text(proof));

	chip_identify("/sys", WATCHDOG_SECONDS, &chip);
	if (chip.kind == CHIP_NONE)
		doctor_add(doctor, "watchdog", DOCTOR_WARN,
			   "no hardware watchdog was found, so a kernel that hangs hard stays hung",
			   "look for a watchdog in the firmware's setup, or switch the machine off "
			   "and on after a hang");
	else if (proof != PROOF_RESETS)
		doctor_add(doctor, "watchdog", DOCTOR_WARN, seen,
			   proof == PROOF_NONE || proof == PROOF_COUNTS
				   ? REHEARSAL_ADVICE
				   : "turn the watchdog on in the firmware's setup, and rehearse "
				     "again");
	else if (!chip.arm || !loader_arms)
		doctor_add(
			doctor, "watchdog", DOCTOR_WARN,
			"there is a hardware watchdog, but the loader can't start it, so a kernel "
			"that hangs before its init stays hung",
			"boot new kernels with \"bootvet smoke\" first");
	else
		doctor_add(doctor, "watchdog", DOCTOR_PASS,
			   "the loader can start the hardware watchdog, which has reset this "
			   "machine in a rehearsal",
			   NULL);
}

static void check_home(struct doctor *doctor)
{
	auto_strlist struct strlist modules = { 0 }, files = { 0 }, foreign = { 0 };
	CLEANUP(home_free) struct home home = { 0 };
	auto_free char *message = NULL, *names = NULL;

	home_read(&home, "");
	home_list(&home, "module", "name", &modules);
	home_list(&home, "firmware", "file", &files);
	for (size_t i = 0; i < home.records.count; i++) {
		auto_free char *module = record_dup(home.records.items[i], "module");

		if (record_has(home.records.items[i], "out_of_tree", "1") &&
		    !strlist_has(&foreign, module))
			xadd(&foreign, module);
	}
	names = xjoin(&foreign, ", ");
	message = xasprintf("slots get this system's %zu drivers and %zu firmware files%s%s",
			    modules.count, files.count,
			    foreign.count ? ", but a kernel that you build lacks " : "", names);
	doctor_add(doctor, "drivers", foreign.count ? DOCTOR_WARN : DOCTOR_PASS, message,
		   foreign.count ? "build those for each kernel, or name them in home.without"
				 : NULL);
}

void doctor_check_booting(struct doctor *doctor)
{
	static const char *const names[] = { "loader", "store", "watchdog", "drivers" };
	struct machine_survey survey = { 0 };
	auto_free char *message = NULL;
	size_t size = 0;
	FILE *errors;
	int err;

	if (geteuid()) {
		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			doctor_add(doctor, names[i], DOCTOR_UNKNOWN, "only root can check this",
				   AS_ROOT);
		return;
	}
	errors = xmemstream(&message, &size);
	message_divert(errors);
	err = machine_survey(&survey);
	message_divert(NULL);
	if (!err)
		fprintf(errors, "%s can walk a sweep, and come back to this system", survey.loader);
	fclose(errors);
	if (err) {
		add_refusal(doctor, "loader", message);
		doctor_add(doctor, "store", DOCTOR_UNKNOWN, "its place depends on the loader",
			   "mend the loader's problem first");
	} else {
		doctor_add(doctor, "loader", DOCTOR_PASS, message, NULL);
		check_store(doctor, &survey);
	}
	check_watchdog(doctor, survey.loader_arms);
	check_home(doctor);
	free(survey.folder);
}

int doctor_estimate_slot(struct doctor *doctor)
{
	auto_temporary char *scratch = temporary_create();
	auto_free char *path = scratch ? xasprintf("%s/default.ini", scratch) : NULL;
	auto_sweep struct sweep sweep = { 0 };

	if (!path || put_text(path, "[variant any]\nkernel = any\n") || sweep_read(path, &sweep))
		return failure();
	doctor->slot_seconds = slot_likely_seconds(&sweep, sweep.variants);
	return 0;
}
