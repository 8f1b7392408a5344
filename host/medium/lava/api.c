#include "host/base/base.h"
#include "host/medium/lava/private.h"

#define LOG_PAGE_LINES 5000

int lava_cancel(struct server *server, uint32_t id)
{
	auto_free char *path = xasprintf("jobs/%u/cancel/", id);
	json_auto_t *answer = NULL;
	int err = server_get(server, path, &answer);

	return err == -ENOENT ? 0 : err;
}

int lava_find(struct server *server, const char *name, uint32_t *id)
{
	auto_free char *escaped = server_escape(name);
	auto_free char *path = xasprintf("jobs/?description=%s&ordering=id", escaped);
	json_auto_t *jobs = NULL;
	const char *submitter = "";
	int err = server_get_list(server, path, &jobs);

	*id = 0;
	for (size_t i = 0; i < json_array_size(jobs) && !err; i++) {
		const json_t *job = json_array_get(jobs, i);

		if (!streq(tree_text(job, "description"), name))
			continue;
		if (!*id) {
			*id = tree_u32(job, "id");
			submitter = tree_text(job, "submitter");
		} else if (tree_u32(job, "id") != *id &&
			   streq(tree_text(job, "submitter"), submitter)) {
			warn("job %u is a double of job %u; cancelling it", tree_u32(job, "id"),
			     *id);
			err = lava_cancel(server, tree_u32(job, "id"));
		}
	}
	return err;
}

static int post_job(struct server *server, const char *definition, uint32_t *id)
{
	json_auto_t *content = json_pack("{ss}", "definition", definition), *answer = NULL;
	int err = server_post(server, "jobs/", content, &answer);

	*id = (uint32_t)json_integer_value(json_array_get(json_object_get(answer, "job_ids"), 0));
	if (err || *id)
		return err;
	snprintf(server->trouble, sizeof(server->trouble), "the answer names no job");
	return -EAGAIN;
}

/* LAVA has no key against a second submission, so the job's name serves as one. */
int lava_submit(struct server *server, const char *name, const char *definition, bool in_doubt,
		uint32_t *id)
{
	for (unsigned int failures = 1;; failures++, in_doubt = true) {
		int err = in_doubt ? lava_find(server, name, id) : 0;
		uint32_t first = 0;

		if (err || (in_doubt && *id))
			return err;
		err = post_job(server, definition, id);
		/* A slow server may have taken the earlier one only after we had looked. */
		if (!err && in_doubt && !(err = lava_find(server, name, &first)) && first)
			*id = first;
		if (err != -EAGAIN || (err = server_wait(server, failures)))
			return err;
	}
}

int lava_status(struct server *server, uint32_t id, struct job_status *status)
{
	auto_free char *path = xasprintf("jobs/%u/", id);
	json_auto_t *job = NULL;
	int err = server_get(server, path, &job);
	const char *state = tree_text(job, "state");

	if (err)
		return err;
	if (!*state)
		return fail("%s gives no state for job %u; is it a LAVA server?",
			    server->account.url, id);
	status->started = !streq(state, "Submitted") && !starts_with(state, "Schedul");
	status->finished = streq(state, "Finished");
	status->cancelled = streq(tree_text(job, "health"), "Canceled");
	snprintf(status->device, sizeof(status->device), "%s", tree_text(job, "actual_device"));
	snprintf(status->comment, sizeof(status->comment), "%s", tree_text(job, "failure_comment"));
	return 0;
}

int lava_log(struct server *server, uint32_t id, size_t line, char **text, size_t *size)
{
	auto_free char *path =
		xasprintf("jobs/%u/logs/?start=%zu&end=%zu", id, line, line + LOG_PAGE_LINES);
	int err = server_get_text(server, path, text, size);

	/* LAVA answers 404 for a range that holds no line yet. */
	if (err)
		*size = 0;
	while (*size && (*text)[*size - 1] != '\n')
		--*size;
	return err == -ENOENT ? 0 : err;
}
