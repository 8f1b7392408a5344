/*
 * A prefix of a paste, or a paste with a line lost, gives the whole one's answer or says that it is
 * partial. docs/inputs.md lists the cuts that can't be told from a whole paste.
 */
#include "host/target/cpu/formats.h"
#include "lib/io.h"

#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <sys/mman.h>

#include <cmocka.h>

/* So many lines of a capture hold the states of its first CPUs. */
#define LINES_TRIED 64

static char *shell(const char *script)
{
	char *output = NULL;

	assert_int_equal(tool_ask((const char *[]){ "bash", "-c", script, NULL }, &output), 0);
	return output;
}

static char *made_up(const char *command)
{
	auto_free char *script = xasprintf(". tests/pastes.bash && %s", command);

	return shell(script);
}

static void each_real(const char *pattern, void (*try)(const char *text))
{
	const char *data = getenv("BOOTVET_DATA");
	char all[4096];
	glob_t found;

	snprintf(all, sizeof(all), "%s/%s", data ? data : "../shared/data", pattern);
	if (glob(all, 0, NULL, &found)) {
		print_message("the data from real machines is absent; set BOOTVET_DATA\n");
		skip();
	}
	for (size_t i = 0; i < found.gl_pathc; i++) {
		auto_free char *text = NULL;

		assert_int_equal(read_file(found.gl_pathv[i], MIB, &text, NULL), 0);
		try(text);
	}
	globfree(&found);
}

/* A lost row may hide a feature that nothing implies, but it never changes the level. */
static void compare_cpus(const struct cpu *whole, const char *text, bool is_prefix)
{
	struct cpu part = { 0 };
	unsigned int level, whole_level;

	if (cpu_read_cpuinfo("paste", text, &part))
		return;
	assert_true(cpu_level(whole, &whole_level));
	if (cpu_level(&part, &level) ? level != whole_level : !part.partial)
		fail_msg("level %u for %u: %s", level, whole_level, text);
	if (!is_prefix)
		return;
	if (!feature_set_is_empty(processor_lacks(&part.processor, whole->processor.has)) ||
	    (!part.partial && cpu_march(&part, MARCH_ANY) != cpu_march(whole, MARCH_ANY)))
		fail_msg("a feature or the -march is lost without a word: %s", text);
}

static void cut_flags(const char *text)
{
	const char *vendor = strstr(text, "AuthenticAMD") ? "AuthenticAMD" : "GenuineIntel";
	const char *flags = strstr(text, ": fpu ");
	int length = flags ? (int)strcspn(flags, "\n") : 0;
	auto_free char *all =
		xasprintf("vendor_id: %s\nflags%.*s", vendor, length, flags ? flags : "");
	struct cpu whole = { 0 };

	if (!flags)
		return;
	assert_int_equal(cpu_read_cpuinfo("paste", all, &whole), 0);
	for (int end = 0; all[end]; end++) {
		auto_free char *prefix = xasprintf("%.*s", end, all);

		compare_cpus(&whole, prefix, true);
	}
	/* lscpu's rows, on a terminal of 80 or 120 columns. */
	for (int width = 55; width < 100; width += 40) {
		for (int start = width; start < length; start += width) {
			auto_free char *holed = xasprintf(
				"Flags%.*s\n%.*s\nL1d: 32 KiB\n", start, flags,
				start + width < length ? length - start - width : 0,
				flags + (start + width < length ? start + width : length));

			compare_cpus(&whole, holed, false);
		}
	}
}

/* Messages would drown the test's own. */
static bool study_text(const char *text, struct idle_study *study)
{
	const struct idle_demands demands = { NULL, NULL, NAN, NAN, NAN };
	auto_close int fd = memfd_create("paste", 0), errors = dup(STDERR_FILENO);
	auto_close int quiet = open("/dev/null", O_WRONLY);
	auto_strlist struct strlist paths = { 0 };
	int err;

	assert_int_equal(write(fd, text, strlen(text)), strlen(text));
	xaddf(&paths, "/proc/self/fd/%d", fd);
	dup2(quiet, STDERR_FILENO);
	err = study_from_captures(&paths, study, NULL);
	dup2(errors, STDERR_FILENO);
	if (!err)
		study_judge(study, &demands);
	return !err;
}

static bool has_finding(const struct idle_study *study, const struct idle_finding *finding)
{
	for (size_t i = 0; i < study->finding_count; i++)
		if (streq(study->findings[i].id, finding->id) &&
		    study->findings[i].severity >= finding->severity)
			return true;
	return false;
}

/* What it does say must be true of the whole. What it lacks, its list of absences names. */
static void compare_studies(const struct idle_study *whole, const char *text, const char *place)
{
	CLEANUP(study_free) struct idle_study part = { 0 };

	if (!study_text(text, &part))
		return;
	for (size_t i = 0; i < part.finding_count; i++)
		if (part.findings[i].severity != SEVERITY_NOTE &&
		    !has_finding(whole, &part.findings[i]))
			fail_msg("at \"%.70s\": %s", place, part.findings[i].message);
	if ((part.setup.table != TABLE_NONE && part.setup.table != whole->setup.table) ||
	    (part.setup.driver[0] && !streq(part.setup.driver, whole->setup.driver)) ||
	    (part.package_verdict == IDLE_PASS && whole->package_verdict != IDLE_PASS))
		fail_msg("at \"%.70s\": another driver, table or verdict", place);
}

static void cut_idle(const char *text)
{
	CLEANUP(study_free) struct idle_study whole = { 0 };
	const char *line = strstr(text, "/cpuidle/state");

	assert_true(study_text(text, &whole));
	line = line ? memrchr(text, '\n', (size_t)(line - text)) : NULL;
	line = line ? line + 1 : text;
	for (size_t tried = 0; *line && tried < LINES_TRIED; tried++) {
		int start = (int)(line - text), length = (int)strcspn(line, "\n");
		const char *next = line + length + (line[length] != '\0');
		auto_free char *holed = xasprintf("%.*s%s", start, text, next);

		for (int end = length > 5 ? length - 5 : 0; end <= length + 1;
		     end += end < length - 2 ? 4 : 1) {
			auto_free char *prefix = xasprintf("%.*s", start + end, text);

			compare_studies(&whole, prefix, line);
		}
		if (strlen(text) < 64 * KIB)
			compare_studies(&whole, holed, line);
		line = next;
	}
}

static void made_up_flags(void **state)
{
	auto_free char *text = made_up("whole_cpuinfo");

	(void)state;
	cut_flags(text);
}

static void real_flags(void **state)
{
	(void)state;
	each_real("idle/*.txt", cut_flags);
}

static void made_up_idle(void **state)
{
	static const char *const commands[] = {
		"turbostat_output", "idle_info",   "monitor_table",
		"powertop_table",   "pmc_core 70", "fallback_capture",
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		auto_free char *text = made_up(commands[i]);

		cut_idle(text);
	}
}

static void real_idle(void **state)
{
	(void)state;
	each_real("idle/*.txt", cut_idle);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(made_up_flags),
		cmocka_unit_test(real_flags),
		cmocka_unit_test(made_up_idle),
		cmocka_unit_test(real_idle),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
