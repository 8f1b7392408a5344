/* bootvet farm */
#include "cli/farm/options.h"
#include "cli/report/report.h"
#include "cli/util/memory.h"
#include "cli/util/message.h"
#include "cli/util/stop.h"

static const struct loader lava = { .name = "lava" };

struct session {
	struct farm_options options;
	struct packing packing;
	struct server server;
	struct lab lab;
	struct folder folder;
	struct farm farm;
};

static void session_free(struct session *session)
{
	folder_close(&session->folder);
	lab_free(&session->lab);
	server_close(&session->server);
	packing_free(&session->packing);
	farm_options_free(&session->options);
}

static int open_server_and_folder(struct session *session)
{
	const struct farm_options *options = &session->options;
	const struct folder *folder = &session->folder;
	struct server *server = &session->server;

	if (options->server || options->identity) {
		if (account_find(options->server, options->identity, &server->account))
			return -EINVAL;
		server->poll = options->poll;
		server_open(server);
	}
	if (options->cancel && access(options->output, F_OK))
		return fail("%s: %s", options->output, strerror(errno));
	if (folder_open(&session->folder, options->output))
		return -EINVAL;
	/* The numbers of its jobs would mean other people's jobs on another server. */
	if (folder_is_used(folder) &&
	    (!server->curl || !streq(folder->server, server->account.url)))
		return fail("the jobs of %s went to %s; name that server, or choose another -o",
			    folder->path, folder->server);
	return 0;
}

static int choose_anew(struct session *session)
{
	struct folder *folder = &session->folder;
	int err;

	target_list_free(&folder->targets);
	free(folder->wish);
	free(folder->server);
	folder->wish = farm_options_wish(&session->options);
	folder->server = xstrdup(session->server.curl ? session->server.account.url : "");
	if (!session->server.curl)
		return lab_guess(&session->options.wish, &folder->targets);
	err = lab_choose(&session->lab, &folder->targets);
	for (size_t i = 0; i < folder->targets.count && !err; i++)
		err = lab_prepare(&session->lab, &folder->targets.items[i]);
	return err;
}

/* A device that has gone since must not hold up the others. */
static int choose_as_before(struct session *session)
{
	auto_free char *wish = farm_options_wish(&session->options);
	struct folder *folder = &session->folder;

	if (!streq(wish, folder->wish))
		return fail("the sweep in %s runs with %s; give just those, or choose another -o",
			    folder->path, folder->wish);
	for (size_t i = 0; i < folder->targets.count && !stop_asked(); i++) {
		struct target *target = &folder->targets.items[i];

		if (target->next <= session->packing.plan.slot_count &&
		    lab_prepare(&session->lab, target))
			method_free(&target->method);
	}
	return stop_asked() ? -EINTR : 0;
}

static int check_target(const struct session *session, const struct target *target)
{
	uint32_t slots = session->packing.plan.slot_count;

	if (!target->method.name)
		return 0;
	if (!target->pinned && session->options.slots_a_job < slots)
		return fail("a second job of --device-type %s may get another device; leave "
			    "--slots-per-job out, or use --device",
			    target->type);
	return job_check(&session->options.settings, target);
}

static int prepare(struct session *session)
{
	const struct target_list *targets = &session->folder.targets;
	int err = session->server.curl ? lab_read(&session->lab) : 0;
	bool used = folder_is_used(&session->folder);

	if (!err && !used)
		err = choose_anew(session);
	if (!err)
		err = packing_plan(&session->packing,
				   (struct preflight_target){ .cpu = session->options.cpu });
	if (!err && used)
		err = choose_as_before(session);
	for (size_t i = 0; i < targets->count && !err; i++)
		err = check_target(session, &targets->items[i]);
	return err ? err : folder_stage(&session->folder, &session->packing);
}

static enum exit_status write_jobs(const struct session *session)
{
	auto_free char *files = folder_files(&session->folder);
	auto_strlist struct strlist paths = { 0 };

	if (farm_write_jobs(&session->farm, &paths))
		return EXIT_ERROR;
	if (session->options.json)
		json_print(stdout, json_pack("{soso}", "files", json_text(files), "jobs",
					     json_texts(&paths)));
	for (size_t i = 0; i < paths.count && !session->options.json; i++)
		puts(paths.items[i]);
	progress("Nothing was submitted. The jobs expect %s at %s", files,
		 session->options.settings.url);
	return EXIT_WELL;
}

static enum exit_status report(const struct session *session)
{
	CLEANUP(results_list_free) struct results_list results = { 0 };
	const struct target_list *targets = &session->folder.targets;
	auto_strlist struct strlist logs = { 0 };
	enum exit_status status;
	size_t unfinished = 0;

	for (size_t i = 0; i < targets->count; i++)
		unfinished += targets->items[i].next <= session->packing.plan.slot_count;
	if (folder_list_logs(&session->folder, &logs))
		return EXIT_ERROR;
	if (unfinished && !session->options.log)
		warn("the lab did not finish the sweep on %zu of %zu machines, which says nothing "
		     "of "
		     "the kernels; the same command tries again",
		     unfinished, targets->count);
	/* The plan is all there is. */
	if (logs.count == 1 || results_read(&logs, &results))
		return EXIT_ERROR;
	status = report_print(&results, session->options.json);
	return status == EXIT_WELL && unfinished ? EXIT_UNKNOWN : status;
}

static enum exit_status run_session(struct session *session)
{
	struct farm_options *options = &session->options;
	int err = 0;

	options->settings.packing = &session->packing;
	session->lab = (struct lab){ .server = &session->server, .wish = &options->wish };
	session->farm = (struct farm){ &session->folder, &session->lab, &options->settings,
				       options->slots_a_job, options->retries };
	if (!options->cancel)
		err = diskless_read(&session->packing, options->operands.items[0], &lava);
	if (err || open_server_and_folder(session))
		return EXIT_ERROR;
	if (options->cancel)
		return farm_cancel(&session->farm) ? EXIT_ERROR : EXIT_WELL;
	if (prepare(session))
		return EXIT_ERROR;
	if (options->dry_run)
		return write_jobs(session);
	if (options->log)
		return farm_take_log(&session->farm, options->log) ? EXIT_ERROR : report(session);
	if (!farm_follow(&session->farm))
		return report(session);
	progress("Stopped; the jobs go on in the lab. The same command resumes, and with --cancel "
		 "it ends them.");
	return EXIT_ERROR;
}

static enum exit_status farm_main(const struct command *command, int argc, char **argv)
{
	struct session session = { .folder = { .lock = -1 } };
	enum exit_status status = EXIT_ERROR;

	if (!farm_options_read(command, argc, argv, &session.options)) {
		stop_catch();
		status = run_session(&session);
	}
	session_free(&session);
	stop_obey();
	return status;
}

static const struct command farm_command = {
	.name = "farm",
	.operands = "SWEEP -o DIR --url URL",
	.max_operands = 1,
	.summary = "Run a sweep on the devices of a LAVA lab, and report",
	.example = "bootvet farm march.ini -o out --url https://ci.example.org/out/files \\\n"
		   "           --identity lab --device nuc-01,nuc-02",
	.run = farm_main,
};
COMMAND_REGISTER(farm_command);
