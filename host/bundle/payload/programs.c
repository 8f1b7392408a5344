#include "host/base/base.h"
#include "host/bundle/payload/private.h"
#include "lib/image.h"
#include "lib/io.h"

#include <elf.h>
#include <fcntl.h>

/* BINPRM_BUF_SIZE: as much of a file as the kernel looks at. */
#define HEAD_BYTES 256

static void add_once(struct strlist *list, const char *text)
{
	if (!strlist_has(list, text))
		xadd(list, text);
}

static char *locate(const char *name, const char *folder)
{
	const char *home = getenv("HOME");
	char *found;

	if (starts_with(name, "~/") && home)
		return xasprintf("%s%s", home, name + 1);
	if (*name == '/')
		return xstrdup(name);
	found = strchr(name, '/') ? NULL : find_program(name);
	return found ? found : xasprintf("%s/%s", folder, name);
}

/* It keeps its real path, from which $ORIGIN and its own data are found. */
static int add_named(struct payload_programs *programs, const char *name, const char *folder)
{
	auto_free char *path = locate(name, folder), *real = realpath(path, NULL);

	if (!real || !is_file(real))
		return fail("there is no program \"%s\"; give a name in PATH, or a path", name);
	if (!is_program(real))
		return fail("%s is not executable; run chmod +x on it, or name it in files", path);
	add_once(&programs->files, real);
	add_once(&programs->named, path);
	return 0;
}

/* The loader prints a relative path where LD_LIBRARY_PATH has one. */
static char *from_the_top(const char *path)
{
	auto_free char *folder = folder_of(path), *real = realpath(folder, NULL);

	return *path == '/' || !real ? xstrdup(path) : xasprintf("%s/%s", real, basename(path));
}

static void add_library(struct payload_programs *programs, const char *listed)
{
	auto_strlist struct strlist usual = { 0 };
	auto_free char *path = from_the_top(listed), *folder = folder_of(path);

	add_once(&programs->files, path);
	xsplit(&usual, "/lib /lib64 /lib/x86_64-linux-gnu", " ");
	if (!strlist_has(&usual, folder + (starts_with(folder, "/usr/") ? strlen("/usr") : 0)))
		add_once(&programs->folders, folder);
}

/* The loaders of glibc and musl both print "NAME => PATH (ADDRESS)" for --list. */
static int add_libraries(struct payload_programs *programs, const char *path, const char *loader)
{
	auto_strlist struct strlist lines = { 0 };
	auto_free char *real = realpath(path, NULL), *output = NULL, *errors = NULL;
	const char *said;
	int err;

	if (!is_program(loader))
		return fail("%s needs the dynamic loader %s, which this machine lacks; bring it "
			    "with \"root\"",
			    path, loader);
	err = tool_ask_with_errors((const char *[]){ loader, "--list", real, NULL }, &output,
				   &errors);
	said = *errors ? errors : output;
	if (err || strstr(output, "=> not found"))
		return fail("%s can't start on this machine, so its libraries can't be taken from "
			    "here: %.*s",
			    path, (int)strcspn(said, "\n"), said);
	add_once(&programs->files, loader);
	xsplit(&lines, output, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		char *library = strstr(lines.items[i], "=> "), *end = strrchr(lines.items[i], '(');

		/* One that the program names by its path has no arrow. */
		library = library ? library + strlen("=> ") : lines.items[i] + 1;
		if (!end || end <= library)
			continue;
		end[-1] = '\0';
		if (!streq(library, loader) && is_file(library))
			add_library(programs, library);
	}
	return 0;
}

static int add_elf_needs(struct payload_programs *programs, const char *path, int fd)
{
	char loader[PATH_MAX] = "";
	Elf64_Ehdr header;
	Elf64_Phdr segment;

	if (pread_all(fd, &header, sizeof(header), 0) || header.e_machine != EM_X86_64 ||
	    header.e_ident[EI_CLASS] != ELFCLASS64)
		return fail("%s is no x86-64 program; bring it and its libraries with \"root\"",
			    path);
	for (uint64_t i = 0; i < header.e_phnum; i++) {
		if (pread_all(fd, &segment, sizeof(segment), header.e_phoff + i * sizeof(segment)))
			return fail("%s is cut short; build it again", path);
		if (segment.p_type == PT_INTERP && segment.p_filesz < sizeof(loader) &&
		    !pread_all(fd, loader, segment.p_filesz, segment.p_offset))
			return add_libraries(programs, path, loader);
	}
	return 0;
}

static int add_interpreter(struct payload_programs *programs, const char *path, char *line)
{
	auto_strlist struct strlist words = { 0 };

	line[strcspn(line, "\n")] = '\0';
	if (strchr(line, '\r'))
		return fail("%s has Windows line ends, so it can't start; save it with Unix ones",
			    path);
	xsplit(&words, line, " \t");
	if (!words.count || streq(words.items[0], IMAGE_SHELL))
		return 0;
	if (*words.items[0] != '/' || !is_program(words.items[0]))
		return fail("%s needs %s, which this machine lacks; bring it with \"packages\"",
			    path, words.items[0]);
	add_once(&programs->files, words.items[0]);
	for (size_t i = 1; i < words.count && streq(basename(words.items[0]), "env"); i++)
		if (*words.items[i] != '-' && !strchr(words.items[i], '='))
			return add_named(programs, words.items[i], ".");
	return 0;
}

static int add_direct_needs(struct payload_programs *programs, const char *path)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	char head[HEAD_BYTES + 1] = "";

	if (fd < 0 || read(fd, head, HEAD_BYTES) < 0)
		return fail("can't read %s: %s", path, strerror(errno));
	if (starts_with(head, "#!"))
		return add_interpreter(programs, path, head + 2);
	return starts_with(head, ELFMAG) ? add_elf_needs(programs, path, fd) : 0;
}

/* An interpreter has needs too, so the list grows while it is walked. */
static int add_needs_from(struct payload_programs *programs, size_t first)
{
	int err = 0;

	for (size_t i = first; i < programs->files.count && !err; i++)
		if (is_program(programs->files.items[i]))
			err = add_direct_needs(programs, programs->files.items[i]);
	return err;
}

int payload_programs_add(struct payload_programs *programs, const char *name, const char *folder)
{
	size_t first = programs->files.count;
	int err = add_named(programs, name, folder);

	return err ? err : add_needs_from(programs, first);
}

int payload_programs_add_needs(struct payload_programs *programs, const char *path)
{
	size_t first = programs->files.count;
	int err = is_program(path) ? add_direct_needs(programs, path) : 0;

	return err ? err : add_needs_from(programs, first);
}

void payload_programs_write(const struct payload_programs *programs, struct payload_writer *writer)
{
	for (size_t i = 0; i < programs->files.count; i++)
		payload_writer_add_path(writer, programs->files.items[i], programs->files.items[i]);
	for (size_t i = 0; i < programs->named.count; i++) {
		const char *path = programs->named.items[i];
		auto_free char *link = xasprintf(PAYLOAD_PROGRAMS "/%s", basename(path));
		auto_free char *real = realpath(path, NULL);

		payload_writer_add_link(writer, link, real ? real : path);
	}
}

void payload_programs_free(struct payload_programs *programs)
{
	strlist_free(&programs->files);
	strlist_free(&programs->named);
	strlist_free(&programs->folders);
}
