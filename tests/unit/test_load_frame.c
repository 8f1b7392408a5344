/* The frame, with loads that misbehave on purpose. */
#include "lib/clock.h"
#include "lib/io.h"
#include "probes/loads/frame/private.h"
#include "probes/tunes/tunes.h"
#include "tests/unit/range.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <cmocka.h>

#define MEMBERS 5

/* Shared with the load's processes. */
static struct tally {
	_Atomic uint64_t calls, rounds[MEMBERS];
} * tally;
static char *records;

static void append_record(struct probe_context *context, const struct record *record)
{
	dprintf(*(const int *)context->data, "%s\n", record->text);
}

/* Runs it twice, leaves its records in "records", and checks that nothing else is left. */
static int measure(const struct load *load, double work)
{
	char folder[] = "/tmp/bootvet-test-XXXXXX";
	auto_close int fd = memfd_create("records", 0);
	auto_cpu_list struct cpu_list cpus = { 0 };
	const struct probe probe = { .name = "trial", .data = load };
	struct probe_context context = { &probe, "trial", .runs = 2, append_record, &fd };
	const struct load_options options = { .work = work, .scratch = mkdtemp(folder) };
	int result;

	tally = mmap(NULL, sizeof(*tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		     0);
	fcntl(fd, F_SETFL, O_APPEND);
	assert_int_equal(pin_current(&cpus), 0);
	result = load_measure(&context, &options);
	assert_int_equal(pin_apply(&cpus), 0);
	assert_int_equal(rmdir(folder), 0);
	assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
	free(records);
	lseek(fd, 0, SEEK_SET);
	assert_int_equal(read_stream(fd, MIB, &records, NULL), 0);
	return result;
}

static int count_rounds(struct load_run *run, uint32_t index, uint64_t count)
{
	(void)run;
	tally->calls++;
	tally->rounds[index] += count;
	sleep_ns(1000);
	return 0;
}

static int count_alone(struct load_run *run, uint64_t count)
{
	return count_rounds(run, 0, count);
}

static void the_work_that_is_recorded_is_the_work_that_was_done(void **state)
{
	struct load load = { .cases = LOAD_CASES({ .rounds = 2200 }), .work = count_alone };

	(void)state;
	assert_int_equal(measure(&load, 0.5), 0);
	assert_non_null(strstr(records, " work=0.5 operations=1100 jobs=1 pin="));
	assert_int_equal(tally->rounds[0], 200 + 2 * 1100);

	assert_int_equal(measure(&load, LOAD_MIN_WORK), 0);
	assert_non_null(strstr(records, " operations=1 "));
	assert_int_equal(tally->rounds[0], 1 + 2);

	load.most_rounds = 30;
	assert_int_equal(measure(&load, 0.5), 0);
	assert_int_equal(tally->rounds[0], 200 + 2 * 1100);
	assert_int_equal(tally->calls, (2 + 2 * 11) * 4);
}

static int sleep_each_round(struct load_run *run, uint64_t count)
{
	(void)run;
	sleep_ns(count * NS_PER_MS + (++tally->calls == 5 ? NS_PER_S : 0));
	return 0;
}

static void a_cost_that_is_paid_once_counts(void **state)
{
	const struct load load = { LOAD_US, LOAD_CASES({ .rounds = 11 }),
				   .work = sleep_each_round };
	double value = 0;

	(void)state;
	assert_int_equal(measure(&load, 1), 0);
	assert_true(record_get_double(records, "value", &value));
	/* One second in 11 rounds. Their median would be about 1000. */
	assert_true(value > 90000);
}

static int start_team(struct load_run *run)
{
	return team_add(run, count_rounds, MEMBERS);
}

static void each_member_of_a_team_does_every_round(void **state)
{
	const struct load load = { .cases = LOAD_CASES({ .rounds = 110 }),
				   .parallel = true,
				   .prepare = start_team,
				   .work = team_work };

	(void)state;
	assert_int_equal(measure(&load, 1), 0);
	for (size_t i = 0; i < MEMBERS; i++)
		assert_int_equal(tally->rounds[i], 20 + 2 * 110);
}

static int spoil_late(struct load_run *run, uint64_t count)
{
	uint64_t words[8];

	(void)count;
	pattern_fill(words, sizeof(words));
	words[7] ^= ++tally->calls == 20;
	return pattern_holds(words, sizeof(words)) ? 0 : load_wrong(run, "spoilt");
}

static void a_wrong_result_leaves_no_metric(void **state)
{
	const struct load load = { .cases = LOAD_CASES({ .rounds = 11 }), .work = spoil_late };

	(void)state;
	assert_int_equal(measure(&load, 1), -EIO);
	assert_string_equal(records, "fail step=trial reason=wrong+result:+spoilt\n");
}

static int die(struct load_run *run, uint32_t index, uint64_t count)
{
	(void)run;
	(void)count;
	return index == 1 ? raise(SIGKILL) : 0;
}

static int start_doomed_team(struct load_run *run)
{
	int fd, err = pattern_file(run, "left-behind", &fd);

	return err ? err : team_add(run, die, MEMBERS);
}

static void a_dead_process_is_a_failure_and_no_hang(void **state)
{
	const struct load load = { .cases = LOAD_CASES({ .rounds = 11, .bytes = KIB }),
				   .prepare = start_doomed_team,
				   .work = team_work };

	(void)state;
	assert_int_equal(measure(&load, 1), -EIO);
	assert_non_null(strstr(records, "processes+was+killed"));
}

static int lack_the_first(struct load_run *run)
{
	errno = ENOSYS;
	return streq(run->part->name, "a") ? load_error(run, "call") : 0;
}

static void a_skipped_case_does_not_stop_the_next(void **state)
{
	const struct load load = { .cases = LOAD_CASES({ "a", .rounds = 1 }, { "b", .rounds = 1 },
						       { "c", 1, .bytes = SIZE_MAX }),
				   .needs = "CONFIG_X",
				   .curve = true,
				   .prepare = lack_the_first,
				   .work = count_alone };

	(void)state;
	assert_int_equal(measure(&load, 1), 0);
	assert_non_null(strstr(records, "lacks+CONFIG_X,+for+trial-a\nmetric name=trial-b "));
	assert_null(strstr(records, "trial-c"));
}

static void percentiles_are_right_to_one_percent(void **state)
{
	static struct histogram histogram;

	(void)state;
	assert_true(isnan(histogram_quantile(&histogram, 0.5)));
	for (uint64_t i = 0; i < 1000000; i += 10)
		histogram_add(&histogram, i);
	histogram_add(&histogram, UINT64_MAX);
	assert_between(histogram_quantile(&histogram, 0.001), 990, 1010);
	assert_between(histogram_quantile(&histogram, 0.5), 495000, 505000);
	assert_between(histogram_quantile(&histogram, 0.99), 980100, 999900);
	assert_true(histogram_quantile(&histogram, 1) > 1.8e19);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_work_that_is_recorded_is_the_work_that_was_done),
		cmocka_unit_test(a_cost_that_is_paid_once_counts),
		cmocka_unit_test(each_member_of_a_team_does_every_round),
		cmocka_unit_test(a_wrong_result_leaves_no_metric),
		cmocka_unit_test(a_dead_process_is_a_failure_and_no_hang),
		cmocka_unit_test(a_skipped_case_does_not_stop_the_next),
		cmocka_unit_test(percentiles_are_right_to_one_percent),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
