/* What a report makes of pstore, the watchdog and the microcode; and finding home's microcode. */
#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/results/private.h"
#include "host/results/results.h"
#include "lib/recovery.h"
#include "tests/unit/workspace.h"

#define SLOTS 4
#define PLAN \
	"sweep name=s loader=grub variants=3 slots=4 baseline=0 boots=1 runs=1 timeout=9\n" \
	"variant index=0 name=a release=6.1\nvariant index=1 name=b release=6.2\n" \
	"variant index=2 name=c release=6.3\norder first=1 variants=0,1,2,0\nhome\n" \
	"setting key=home_microcode value=0xf4"
#define ENDED(clock) "begin clock=" #clock "\nend status=ok\n"
#define PANIC(clock, cause) \
	"pstore clock=" #clock " text=<0>[+9.0]+Kernel+panic+-+not+syncing:+" cause "\n"
#define TASK(clock, release) \
	"pstore clock=" #clock " text=<4>[+8.9]+PID:+1+Comm:+init+Not+tainted+" release "+#1\n"

struct story {
	const char *slots[SLOTS]; /* each one's records */
	const char *reasons[SLOTS], *warning;
};

static void check_story(const struct story *story)
{
	CLEANUP(results_list_free)
	struct results_list list = { .sweeps = xcalloc(1, sizeof(*list.sweeps)), .count = 1 };
	struct results *results = list.sweeps;
	const struct history history = { .from_store = true };

	xsplit(&results->records, PLAN, "\n");
	assert_int_equal(plan_parse(&results->records, &results->plan), 0);
	results->slots = xcalloc(SLOTS, sizeof(*results->slots));
	for (uint32_t i = 0; i < SLOTS; i++, results->slot_count++) {
		results->slots[i] =
			(struct slot){ .number = i + 1, .variant = results->plan.order[i] };
		xsplit(&results->slots[i].records, story->slots[i], "\n");
	}
	judge_slots(results, &history);
	if (dumps_attribute(results))
		judge_slots(results, &history);
	cautions_add(results);

	for (size_t i = 0; i < SLOTS; i++)
		if (story->reasons[i])
			workspace_assert_holds(results->slots[i].reason, story->reasons[i]);
	assert_int_equal(results->warnings.count, story->warning != NULL);
	if (story->warning)
		workspace_assert_holds(results->warnings.items[0], story->warning);
}

static void a_panic_goes_to_the_slot_that_it_must_be_of(void **state)
{
	static const struct story stories[] = {
		{ { ENDED(100), "begin clock=200\nstep name=fork",
		    ENDED(300) PANIC(
			    251,
			    "Fatal+exception") "pstore clock=250 text=<4>[+8.5]+RIP:+0010:copy_mm\n"
					       "pstore clock=250 "
					       "text=<4>[+1.0]+RIP:+0010:an_old_warning\n",
		    ENDED(400) },
		  .reasons[1] = "during fork: kernel panic: Fatal exception at copy_mm" },
		/* Two died in a row, and their releases tell them apart. */
		{ { ENDED(100), "", "",
		    ENDED(400) PANIC(350, "late") TASK(350, "6.3") PANIC(250, "early")
			    TASK(250, "6.2") },
		  { NULL, "kernel panic: early", "kernel panic: late" },
		  NULL },
		{ { ENDED(100), "", "", ENDED(400) PANIC(250, "whose") },
		  { NULL, "left no record", "left no record" },
		  "slot 2 or a dead slot just after it: kernel panic: whose" },
		/* One from before the sweep, and one of another kernel. */
		{ { ENDED(100), "", ENDED(300) PANIC(50, "old"), ENDED(400) },
		  .reasons[1] = "left no record" },
		{ { "", ENDED(200) PANIC(50, "home") TASK(50, "5.15"), ENDED(300), ENDED(400) },
		  .reasons[0] = "left no record" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(stories); i++)
		check_story(&stories[i]);
}

static void the_report_warns_of_how_slots_were_booted(void **state)
{
	static const char *const cases[][2] = {
		{ ENDED(2) "cpu microcode=0x00f4\nwatchdog hardware=iTCO_wdt counts=yes", NULL },
		{ ENDED(2) "cpu microcode=0xde",
		  "slot 2 (b) ran microcode 0xde and home runs 0xf4" },
		{ ENDED(2) "watchdog hardware=iTCO_wdt counts=no", "does not count" },
		{ "begin\nwatchdog armed=1", "set watchdog = init" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		check_story(&(struct story){ { ENDED(1), cases[i][0], ENDED(3), ENDED(4) },
					     .warning = cases[i][1] });
}

static void expect_microcode(const char *own_key, const char *expected)
{
	CLEANUP(sweep_free) struct sweep sweep = { 0 };
	CLEANUP(target_free) struct target target = { 0 };
	auto_free char *text = xasprintf("[variant a]\nkernel=k\n[sweep]\nloads=none\n%s%s",
					 own_key ? "microcode=" : "", own_key ? own_key : "");
	const char *found;

	workspace_write("s.ini", text);
	assert_int_equal(sweep_read("s.ini", &sweep), 0);
	target_read_machine(&target, ".");
	found = bundle_microcode(&(struct bundle){ .sweep = &sweep, .target = &target });
	assert_string_equal(found ? found : "none", expected);
	assert_string_equal(target.microcode_revision, "0xf4");
}

static void home_gives_its_microcode(void **state)
{
	(void)state;
	put_text("proc/cpuinfo", "processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\n"
				 "model\t\t: 158\nmodel name\t: Core\nstepping\t: 13\n"
				 "microcode\t: 0xf4\n");
	put_text("lib/firmware/intel-ucode/06-9e-0c", "");
	expect_microcode(NULL, "none");
	put_text("boot/intel-ucode.img", "");
	expect_microcode(NULL, "./boot/intel-ucode.img");
	put_text("lib/firmware/intel-ucode/06-9e-0d.initramfs", "");
	expect_microcode(NULL, "./lib/firmware/intel-ucode/06-9e-0d.initramfs");
	expect_microcode("mine.img", "mine.img");
	expect_microcode("none", "none");

	put_text("proc/cpuinfo", "processor\t: 0\nvendor_id\t: AuthenticAMD\ncpu family\t: 25\n"
				 "microcode\t: 0xf4\n");
	put_text("lib/firmware/amd-ucode/microcode_amd_fam19h.bin.xz", "");
	expect_microcode(NULL, "./lib/firmware/amd-ucode/microcode_amd_fam19h.bin.xz");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(a_panic_goes_to_the_slot_that_it_must_be_of),
		workspace_test(the_report_warns_of_how_slots_were_booted),
		workspace_test(home_gives_its_microcode),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
