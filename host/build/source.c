#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"
#include "lib/io.h"

#include <sys/stat.h>

/* A work tree or a bare repository itself, and not a folder somewhere inside one. */
static bool is_repository(const char *folder)
{
	auto_free char *own = xasprintf("%s/.git", folder);
	auto_free char *head = xasprintf("%s/HEAD", folder);

	return access(own, F_OK) == 0 || is_file(head);
}

/* The answer is the commit's id, or on an error the first line of git's complaint. */
static int ask_commit(const struct source *source, const char *ref, char **answer)
{
	auto_free char *commit = xasprintf("%s^{commit}", ref), *output = NULL, *errors = NULL;
	int err = tool_ask_with_errors((const char *[]){ "git", "-C", source->path, "rev-parse",
							 "--verify", "--quiet", commit, NULL },
				       &output, &errors);
	const char *said = err ? errors : output;

	*answer = xasprintf("%.*s", (int)strcspn(said, "\n"), said);
	return err;
}

static int open_commit(struct source *source)
{
	const char *ref = *source->ref ? source->ref : "HEAD";
	int err = ask_commit(source, ref, &source->stamp);

	source->kind = SOURCE_COMMIT;
	if (err == -ENOENT)
		return fail("can't run git; install the package git");
	if (err && *source->stamp)
		return fail("git can't read %s: %s", source->named, source->stamp);
	return err ? fail("%s has no branch, tag or commit \"%s\"; correct ref, or fetch it",
			  source->named, ref)
		   : 0;
}

static int take_stamp(const char *path, char **text)
{
	struct fingerprint stamp = { 0 };
	struct stat status = { 0 };
	int err = 0;

	if (!stat(path, &status) && S_ISREG(status.st_mode)) {
		fingerprint_add_text(&stamp, path);
		fingerprint_add(&stamp, &status.st_size, sizeof(status.st_size));
		fingerprint_add(&stamp, &status.st_mtim, sizeof(status.st_mtim));
	} else {
		err = tree_stamp(path, &stamp);
	}
	*text = fingerprint_text(&stamp);
	return err;
}

bool source_has_changed(const struct source *source)
{
	auto_free char *stamp = NULL;

	return source->kind != SOURCE_COMMIT &&
	       (take_stamp(source->path, &stamp) || !streq(stamp, source->stamp));
}

int source_open(struct source *source, const char *path, const char *ref)
{
	struct stat status;

	*source = (struct source){ xstrdup(path), xstrdup(ref), .path = realpath(path, NULL) };
	if (!source->path || stat(source->path, &status))
		return strstr(path, "://")
			       ? fail("bootvet downloads no source; clone or fetch it, "
				      "and name that")
			       : fail("the source %s does not exist; name a kernel tree, a tarball "
				      "or a git repository, relative to the sweep file",
				      path);
	if (is_repository(source->path) && (*ref || !is_kernel_tree(source->path)))
		return open_commit(source);
	if (*ref)
		return fail("%s is no git repository, so it has no \"%s\"; remove ref", path, ref);
	if (S_ISREG(status.st_mode))
		source->kind = SOURCE_TARBALL;
	else if (!is_kernel_tree(source->path))
		return fail(
			"%s is no kernel tree; name the folder that holds Makefile, Kconfig and "
			"arch/x86",
			path);
	return take_stamp(source->path, &source->stamp);
}

static int run(const char *const *argv, const char *log, const char *doing,
	       const struct source *source)
{
	auto_free char *problem = NULL;
	int err = job_run(&(struct job){ .argv = argv, .log = log }, &problem);

	return problem ? fail("can't %s %s: %s", doing, source->named, problem) : err;
}

static int unpack(const struct source *source, const char *tarball, const char *to, const char *log)
{
	return run((const char *[]){ "tar", "--no-same-owner", "-xf", tarball, "-C", to, NULL },
		   log, "unpack", source);
}

static int export_commit(const struct source *source, const char *to, const char *log)
{
	auto_free char *tarball = xasprintf("%s.tar", to);
	int err = run((const char *[]){ "git", "-C", source->path, "archive", "-o", tarball,
					source->stamp, NULL },
		      log, "export", source);

	if (!err)
		err = unpack(source, tarball, to, log);
	unlink(tarball);
	return err;
}

static int fill(const struct source *source, const char *to, const char *log)
{
	if (source->kind == SOURCE_TREE)
		return tree_copy(source->path, to, false);
	return source->kind == SOURCE_COMMIT ? export_commit(source, to, log)
					     : unpack(source, source->path, to, log);
}

/* A tarball has the tree at its top, or in a folder there. */
static char *find_tree(const char *folder)
{
	auto_closedir DIR *entries = opendir(folder);

	if (is_kernel_tree(folder))
		return xstrdup(folder);
	for (const struct dirent *entry; entries && (entry = readdir(entries));) {
		char *inner = xasprintf("%s/%s", folder, entry->d_name);

		if (entry->d_name[0] != '.' && is_kernel_tree(inner))
			return inner;
		free(inner);
	}
	return NULL;
}

static int make_tree(const struct source *source, const char *tree, const char *log)
{
	static const char *const verbs[] = { "Copying", "Unpacking", "Exporting" };
	auto_temporary char *part = xasprintf("%s.part", tree);
	auto_free char *found = NULL;
	int err;

	progress("%s %s%s%s", verbs[source->kind], source->named, *source->ref ? " at " : "",
		 source->ref);
	remove_tree(tree);
	remove_tree(part);
	err = make_folders(part);
	if (!err)
		err = fill(source, part, log);
	if (err)
		return err;
	if (source_has_changed(source))
		return fail("%s changed while bootvet was reading it; try again", source->named);
	found = find_tree(part);
	if (!found)
		return fail("%s holds no kernel tree, with Makefile, Kconfig and arch/x86",
			    source->named);
	if (source->kind == SOURCE_TREE || !tree_is_usable(found))
		err = run((const char *[]){ "make", "-C", found, "ARCH=x86_64", "mrproper", NULL },
			  log, "clean the copy of", source);
	if (!err && rename(found, tree))
		return fail("can't make %s: %s", tree, strerror(errno));
	return err;
}

/* With an index of its own, git rewrites the files that differ, and nothing in the repository. */
static int move_tree(const struct source *source, const char *tree, bool whole, const char *log)
{
	auto_free char *index = xasprintf("%s.index", tree), *lock = xasprintf("%s.lock", index);
	auto_free char *problem = NULL;
	auto_strlist struct strlist argv = { 0 }, environment = { 0 };
	int err;

	if (!whole) {
		remove_tree(tree);
		unlink(index);
		unlink(lock);
	}
	xsplit(&argv,
	       "git -c core.sparseCheckout=false -c core.splitIndex=false -c core.fsmonitor=false "
	       "-c core.hooksPath=/dev/null -c core.autocrlf=false -C",
	       " ");
	xadd(&argv, source->path);
	xaddf(&argv, "--work-tree=%s", tree);
	xsplit(&argv, "read-tree --reset -u --no-recurse-submodules", " ");
	xadd(&argv, source->stamp);
	xaddf(&environment, "GIT_INDEX_FILE=%s", index);
	err = make_folders(tree);
	if (!err)
		err = job_run(&(struct job){ (const char *const *)argv.items, log,
					     .environment = &environment },
			      &problem);
	return problem ? fail("can't check out %s: %s", source->named, problem) : err;
}

bool source_moves(const struct source *source)
{
	return source->stepwise && source->kind == SOURCE_COMMIT;
}

/* A tree or a tarball that changes takes the place of its earlier self. */
static char *place_in_cache(const struct source *source)
{
	struct fingerprint place = { 0 };
	auto_free char *id = NULL, *name = NULL;

	if (source_moves(source))
		fingerprint_add_text(&place, "stepwise");
	fingerprint_add_text(&place, source->kind == SOURCE_COMMIT && !source_moves(source)
					     ? source->stamp
					     : source->path);
	id = fingerprint_text(&place);
	name = xasprintf("sources/%s", id);
	return cache_path(name);
}

/* The tree reaches the disk first, so that no power cut leaves a mark on half of one. */
int source_mark_tree(const struct source *source, const char *stamp)
{
	auto_free char *tree = place_in_cache(source), *mark = xasprintf("%s.stamp", tree);

	if (!stamp)
		return durable_remove(mark);
	return source->lasting && durable_flush(tree) ? failure() : put_text(mark, stamp);
}

char *source_tree(const struct source *source, bool in_cache, const char *log)
{
	auto_free char *tree = place_in_cache(source), *mark = xasprintf("%s.stamp", tree);
	char stamp[80] = "";

	if (source->kind == SOURCE_TREE && !in_cache && tree_is_usable(source->path))
		return xstrdup(source->path);
	read_value(mark, stamp, sizeof(stamp));
	if (streq(stamp, source->stamp) && is_kernel_tree(tree))
		return xstrdup(tree);
	if (source_mark_tree(source, NULL))
		return NULL;
	if (source_moves(source) ? move_tree(source, tree, *stamp && is_kernel_tree(tree), log)
				 : make_tree(source, tree, log))
		return NULL;
	return source_mark_tree(source, source->stamp) ? NULL : xstrdup(tree);
}

/* The files of a new tarball may be older than the objects of the last one. */
char *source_objects(const struct source *source)
{
	auto_free char *tree = place_in_cache(source);

	return xasprintf("%s.objects%s", tree, source_moves(source) ? "" : source->stamp);
}

static char *tree_version(const char *tree)
{
	static const char *const parts[][2] = { { "\nVERSION =", "" },
						{ "\nPATCHLEVEL =", "." },
						{ "\nSUBLEVEL =", "." },
						{ "\nEXTRAVERSION =", "" } };
	auto_free char *path = xasprintf("%s/Makefile", tree), *text = NULL;
	char *version = xstrdup("");

	for (size_t i = 0; i < ARRAY_SIZE(parts) && (text || !read_file(path, MIB, &text, NULL));
	     i++) {
		const char *value = strstr(text, parts[i][0]);

		if (!value)
			continue;
		value += strlen(parts[i][0]);
		value += strspn(value, " \t");
		xappend(&version, "%s%.*s", parts[i][1], (int)strcspn(value, " \t\r\n"), value);
	}
	return version;
}

char *source_revision(const struct source *source, const char *tree)
{
	auto_free char *head = NULL, *changes = NULL;
	char *revision = tree_version(tree);

	if (source->kind == SOURCE_COMMIT) {
		xappend(&revision, ", git %.12s", source->stamp);
	} else if (is_repository(source->path) && !ask_commit(source, "HEAD", &head)) {
		/* Without that option, git would write its index. */
		tool_ask((const char *[]){ "git", "--no-optional-locks", "-C", source->path,
					   "status", "--porcelain", "--untracked-files=no", NULL },
			 &changes);
		xappend(&revision, ", git %.12s%s", head, *changes ? " with changes" : "");
	} else {
		xappend(&revision, ", %s", basename(source->path));
	}
	return revision;
}

void source_free(struct source *source)
{
	free(source->named);
	free(source->ref);
	free(source->path);
	free(source->stamp);
	strlist_free(&source->base_ids);
	strlist_free(&source->bases);
}
