/*
 * No boot loop can come of it. It reboots only into a round that it has just armed or resumed. Each
 * turn is counted on the disk before anything else is done, and the count starts again only when
 * the command has come through more rounds than ever before. The command itself ends, and so does
 * the budget.
 */
#include "host/search/home/private.h"
#include "lib/clock.h"

#include <fcntl.h>
#include <paths.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

#define MOST_TRIES 3
#define LOOK_NS (500 * NS_PER_MS)
/* pam_nologin(8) refuses all but root while this file is there. */
#define NOLOGIN_PATH "/run/nologin"
/* For a login that has passed that check to show as a session. */
#define LOGIN_NS (2 * NS_PER_S)
/* A program that holds off the reboot, such as an update, gets this long to finish. */
#define INHIBITED_SECONDS 1800
#define INHIBITED_RETRY_SECONDS 30

struct turn {
	json_t *errand;
	char *folder;
	uint64_t start;
	const char *state; /* in which the service ends; NULL while it goes on */
	char *reason;
};

/* Takes the reason. The first one holds. */
static void end_as(struct turn *turn, const char *state, char *reason)
{
	if (turn->state) {
		free(reason);
		return;
	}
	turn->state = state;
	turn->reason = reason;
}

static bool goes_on(struct turn *turn)
{
	auto_free char *user = someone_logged_in("/run/systemd/sessions", _PATH_UTMP);

	if (!unit_is_there())
		end_as(turn, "stopped", xstrdup("the service was removed"));
	if (user)
		end_as(turn, "stopped", xasprintf("%s logged in", user));
	if (runs_on_battery(machine_live()))
		end_as(turn, "stopped", xstrdup("the machine ran on its battery"));
	return !turn->state && !stop_asked();
}

/* Gives the stage of the command's own round. Any other sweep is left alone. */
static enum progress_stage look_at_round(struct turn *turn)
{
	json_auto_t *journal = journal_read(turn->folder);
	auto_medium struct medium *medium = machine_medium(NULL);
	struct progress progress;
	size_t index = 0;

	if (!journal || medium->kind->progress(medium, &progress)) {
		end_as(turn, "failed", xstrdup("its journal or its round could not be read"));
		return PROGRESS_NONE;
	}
	if (progress.stage && !entry_is_of(journal_find_armed(journal, &index), progress.sweep))
		end_as(turn, "stopped", xstrdup("another sweep was installed"));
	/* A round that would not go on by itself was paused by a power cut. */
	if (progress.stage == PROGRESS_STOPPED ||
	    (progress.stage == PROGRESS_PAUSED && progress.goes_on))
		end_as(turn, "stopped", xstrdup("someone stopped a round"));
	if (progress.stage == PROGRESS_STALLED)
		end_as(turn, "failed",
		       xstrdup("the machine rebooted, and its loader started no slot"));
	return progress.stage;
}

static int follow_command(struct turn *turn, struct process *process, char **output)
{
	bool told = false;
	char data[4096];

	for (ssize_t got = 0; (got = process_read(process, data, sizeof(data))) >= 0;) {
		xappend(output, "%.*s", (int)got, data);
		if (!told && !goes_on(turn))
			told = !kill(process->pid, SIGTERM);
	}
	return process_wait(process);
}

/* Gives the command's exit status. */
static enum exit_status run_command(struct turn *turn, char **output)
{
	const json_t *words = json_object_get(turn->errand, "words");
	auto_free char *program = own_program();
	auto_free char *path = xasprintf("%s/" MESSAGES_NAME, turn->folder);
	auto_close int messages = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
	struct process process = { .errors = messages,
				   .prepare = errand_prepare,
				   .data = turn->errand };
	auto_strlist struct strlist argv = { 0 };
	int status;

	if (!program || messages < 0)
		return EXIT_ERROR;
	xadd(&argv, program);
	for (size_t i = 0; i < json_array_size(words); i++) {
		auto_free char *word = bytes_of_json(json_array_get(words, i));

		xadd(&argv, word);
	}
	process.argv = (const char *const *)argv.items;
	if (process_start(&process))
		return EXIT_ERROR;
	status = follow_command(turn, &process, output);
	return WIFEXITED(status) && WEXITSTATUS(status) <= EXIT_UNKNOWN
		       ? (enum exit_status)WEXITSTATUS(status)
		       : EXIT_ERROR;
}

static void note_outlook(struct turn *turn)
{
	json_auto_t *journal = journal_read(turn->folder);
	const json_t *outlook = json_object_get(journal, "outlook");
	const double now = (double)time(NULL);

	if (number_in(outlook, "served") > number_in(turn->errand, "served")) {
		json_object_set(turn->errand, "served", json_object_get(outlook, "served"));
		json_object_del(turn->errand, "tries");
	}
	if (!json_object_get(turn->errand, "deadline"))
		add_to(turn->errand, "deadline", now + number_in(outlook, "budget_seconds"));
	if (now > number_in(turn->errand, "deadline"))
		end_as(turn, "stopped", xstrdup("the time of the budget has passed"));
	if (errand_write(turn->errand))
		end_as(turn, "failed", xstrdup("its state could not be written"));
}

/* The command either answers, or arms the next round. */
static void repeat_command(struct turn *turn)
{
	auto_free char *output = xstrdup(""), *path = xasprintf("%s/" ANSWER_NAME, turn->folder);
	const enum exit_status status = run_command(turn, &output);

	if (turn->state || stop_asked())
		return;
	if (status != EXIT_ERROR && look_at_round(turn) == PROGRESS_ARMED) {
		note_outlook(turn);
	} else if (status != EXIT_ERROR && *output && !durable_put(path, output, strlen(output))) {
		json_object_set_new(turn->errand, "exit_status", json_integer(status));
		end_as(turn, "finished", NULL);
	} else {
		end_as(turn, "failed", xasprintf("%s/" MESSAGES_NAME " tells why", turn->folder));
	}
}

/* Only logind knows of programs that hold off a reboot, and only the bus leads to logind. */
static int ask_for_reboot(void)
{
	const bool has_bus = !access("/run/dbus/system_bus_socket", F_OK);

	/* Either of these ways would pass the loader by. */
	setenv("SYSTEMCTL_SKIP_AUTO_KEXEC", "1", 1);
	setenv("SYSTEMCTL_SKIP_AUTO_SOFT_REBOOT", "1", 1);
	return tool_run((const char *[]){ "systemctl", "reboot",
					  has_bus ? "--check-inhibitors=yes" : NULL, NULL });
}

/* Logins are barred before the last look, so that none comes between that and the reboot. */
static bool try_reboot(struct turn *turn)
{
	auto_close int bar = open(NOLOGIN_PATH, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);

	if (bar >= 0)
		dprintf(bar, "bootvet reboots this machine now. Esc at the loader stops it.\n");
	sleep_ns(LOGIN_NS);
	if (goes_on(turn) && !ask_for_reboot())
		return true;
	if (bar >= 0)
		unlink(NOLOGIN_PATH);
	return false;
}

static void reboot_in_time(struct turn *turn)
{
	double next = fmax(number_in(turn->errand, "wait"), seconds_since(turn->start));
	const double last = next + INHIBITED_SECONDS;

	progress("bootvet: the next round is armed. The machine reboots in %.0f s, unless someone "
		 "logs in.",
		 fmax(next - seconds_since(turn->start), 0));
	for (; goes_on(turn); sleep_ns(LOOK_NS)) {
		if (seconds_since(turn->start) < next)
			continue;
		if (try_reboot(turn))
			return;
		next += INHIBITED_RETRY_SECONDS;
		if (next > last)
			end_as(turn, "failed", xstrdup("systemd would not reboot the machine"));
	}
}

static void resume_round(struct turn *turn)
{
	auto_medium struct medium *medium = machine_medium(NULL);

	if (medium->kind->resume(medium))
		end_as(turn, "failed", xstrdup("a round that was paused could not go on"));
}

static void take_turn(struct turn *turn)
{
	enum progress_stage stage;

	add_to(turn->errand, "tries", 1);
	if (errand_write(turn->errand))
		end_as(turn, "failed", xstrdup("its state could not be written"));
	if (number_in(turn->errand, "tries") > MOST_TRIES)
		end_as(turn, "failed",
		       xasprintf("it has started %d times without getting further", MOST_TRIES));
	if (errand_has_changed(turn->errand))
		end_as(turn, "stopped", xstrdup("the sweep file has changed, or can't be read"));
	stage = look_at_round(turn);
	if (!goes_on(turn))
		return;
	if (stage == PROGRESS_PAUSED)
		resume_round(turn);
	else
		repeat_command(turn);
	if (goes_on(turn))
		reboot_in_time(turn);
}

/* A desktop that waits for a login puts the machine to sleep, even in the middle of a build. */
static void keep_awake(struct process *process)
{
	static const char *const argv[] = { "systemd-inhibit",
					    "--what=sleep",
					    "--who=bootvet",
					    "--why=Building the next round",
					    "sleep",
					    "infinity",
					    NULL };

	*process = (struct process){ argv, .errors = STDOUT_FILENO, .own_group = true };
	process_start(process);
}

/* The switch goes first, and each step is tried whatever became of the others. */
static int end_service(const struct turn *turn)
{
	int errs[] = { unit_remove(), 0, 0 };

	errs[1] = home_collect(turn->folder);
	errs[2] = errand_set_state(turn->errand, turn->state, turn->reason);
	progress("bootvet: the rounds have %s%s%s.", turn->state, turn->reason ? ": " : "",
		 turn->reason ? turn->reason : "");
	return errs[0] || errs[1] || errs[2] || streq(turn->state, "failed") ? failure() : 0;
}

/* A signal leaves all as it is, just as a power cut does. The next boot goes on from there. */
int service_run(void)
{
	/* It is held to the end of the process, like the lock of the medium. */
	const int lock = unit_is_there() ? unit_lock() : -ENOENT;
	json_auto_t *errand = errand_read();
	auto_free char *folder = errand_path(errand, "folder");
	struct turn turn = { errand, folder, .start = now_ns() };
	struct process inhibitor;
	int err = 0;

	if (!unit_is_there())
		return fail(
			"no rounds are under way; the command that began them goes on with them");
	if (lock < 0)
		return lock;
	if (!streq(text_in(errand, "state"), "running"))
		return unit_remove();
	keep_awake(&inhibitor);
	take_turn(&turn);
	if (inhibitor.pid > 0 && !kill(-inhibitor.pid, SIGTERM))
		process_wait(&inhibitor);
	if (turn.state)
		err = end_service(&turn);
	free(turn.reason);
	return err;
}

int service_remove(char **name, char **results)
{
	json_auto_t *errand = errand_read();
	auto_free char *folder = errand_path(errand, "folder");
	auto_free char *first = numbered_folder(folder, 0);
	auto_close int lock = -1;
	int err;

	if (geteuid() || (!errand && !unit_is_there()))
		return 0;
	err = unit_remove();
	lock = unit_lock();
	if (lock < 0)
		return lock;
	if (errand && home_collect(folder))
		return failure();
	*name = errand ? xstrdup(text_in(errand, "name")) : NULL;
	*results = errand && is_folder(first) ? xstrdup(folder) : NULL;
	return errand_remove() ? failure() : err;
}
