/* The commits of a repository as a space. git is only ever asked, so nothing in it changes. */
#include "host/search/bisect/private.h"

#include <stdarg.h>

struct revisions {
	struct space space;
	char *repository, *patch;
};

/* Takes more words, up to a NULL, and then those of the list if there is one. */
__attribute__((sentinel)) static int ask_git(const struct space *space, char **output,
					     const struct strlist *last, ...)
{
	auto_strlist struct strlist argv = { 0 };
	va_list words;

	xsplit(&argv, "git --no-optional-locks -C", " ");
	xadd(&argv, ((const struct revisions *)space)->repository);
	va_start(words, last);
	for (const char *word; (word = va_arg(words, const char *));)
		xadd(&argv, word);
	va_end(words);
	for (size_t i = 0; last && i < last->count; i++)
		xadd(&argv, last->items[i]);
	return tool_ask((const char *const *)argv.items, output);
}

static int lost_git(const struct space *space)
{
	return stop_asked() ? -EINTR
			    : fail("git can't read the history of %s; if it is a shallow clone, "
				   "fetch more of it",
				   ((const struct revisions *)space)->repository);
}

static int list_suspects(struct space *space, const char *bad, const struct strlist *goods,
			 struct strlist *suspects)
{
	auto_strlist struct strlist lines = { 0 };
	auto_free char *output = NULL;

	if (ask_git(space, &output, goods, "rev-list", "--bisect-all", bad, "--not", NULL))
		return lost_git(space);
	xsplit(&lines, output, "\n");
	for (size_t i = 0; i < lines.count; i++)
		xaddf(suspects, "%.*s", (int)strcspn(lines.items[i], " "), lines.items[i]);
	return 0;
}

static int list_parents(struct space *space, const char *point, struct strlist *parents)
{
	auto_free char *all = xasprintf("%s^@", point), *output = NULL;

	if (ask_git(space, &output, NULL, "rev-parse", all, NULL))
		return lost_git(space);
	xsplit(parents, output, "\n");
	return 0;
}

static bool precedes(struct space *space, const char *earlier, const char *later)
{
	auto_free char *output = NULL;

	return !ask_git(space, &output, NULL, "merge-base", "--is-ancestor", earlier, later, NULL);
}

static int apply(struct space *space, const char *point, bool undo, struct sweep_section *keys)
{
	const char *path = ((struct revisions *)space)->patch;
	auto_free char *parent = xasprintf("%s^", point), *patch = NULL, *patches = NULL;

	section_set(keys, "ref", undo ? space->bad : point)->host_only = true;
	if (!undo)
		return 0;
	if (ask_git(space, &patch, NULL, "diff-tree", "-p", point, parent, NULL))
		return lost_git(space);
	patches = xasprintf("%s%s\n", section_get(keys, "patches", ""), path);
	section_set(keys, "patches", patches)->host_only = true;
	return put_text(path, patch);
}

static char *describe(struct space *space, const char *point)
{
	char *output = NULL;

	ask_git(space, &output, NULL, "show", "-s", "--no-show-signature", "--abbrev=12",
		"--format=%h (\"%s\")", point, NULL);
	output[strcspn(output, "\n")] = '\0';
	return output;
}

static void revisions_free(struct space *space)
{
	struct revisions *revisions = (struct revisions *)space;

	free(space->good);
	free(space->bad);
	free(revisions->repository);
	free(revisions->patch);
	free(revisions);
}

static int find_commit(const char *repository, const char *option, const char *name, char **commit)
{
	CLEANUP(source_free) struct source source = { 0 };
	int err;

	if (!*name || *name == '-')
		return fail("%s takes a branch, a tag, a commit or a config file", option);
	message_place(option, 0);
	err = source_open(&source, repository, name);
	message_place(NULL, 0);
	*commit = err ? NULL : xstrdup(source.stamp);
	return err;
}

/* A stable release, say, is no ancestor of the next one. The change is sought since they parted. */
static int join_ends(struct space *space)
{
	auto_free char *base = NULL, *words = NULL;

	if (precedes(space, space->bad, space->good))
		return fail("--bad must come after --good. To find where a metric got better, swap "
			    "them");
	if (precedes(space, space->good, space->bad))
		return 0;
	if (ask_git(space, &base, NULL, "merge-base", space->good, space->bad, NULL))
		return fail("--good and --bad have no history in common; name others, or fetch "
			    "more of it");
	free(space->good);
	space->good = xstrdup(text_trim(base));
	words = describe(space, space->good);
	progress("--good is no ancestor of --bad, so the good end is where they part: %s", words);
	return 0;
}

struct space *revisions_open(const struct sweep *sweep, const struct bisect_request *request,
			     const char *folder)
{
	static const struct space_kind kind = { list_suspects, list_parents, precedes,
						apply,	       describe,     revisions_free };
	struct revisions *revisions = xcalloc(1, sizeof(*revisions));
	struct space *space = &revisions->space;
	const char *repository = sweep->variants[0].keys.source;

	*revisions = (struct revisions){ { &kind, .has_commits = true },
					 xstrdup(repository),
					 xasprintf("%s/revert.patch", folder) };
	if (!find_commit(repository, "--good", request->good, &space->good) &&
	    !find_commit(repository, "--bad", request->bad, &space->bad) && !join_ends(space))
		return space;
	revisions_free(space);
	return NULL;
}
