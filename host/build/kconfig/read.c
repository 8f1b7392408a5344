/* The syntax is that of Documentation/kbuild/kconfig-language.rst. */
#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/kconfig/private.h"
#include "host/kernel/kernel.h"
#include "lib/io.h"

#define BLANKS " \t"
#define DEEPEST 64
#define ARCH_VARIABLE "$(SRCARCH)"

struct file {
	char *path;
	char *text;
	char *rest;
};

struct reader {
	const char *tree;
	struct kconfig *kconfig;
	struct file files[DEEPEST];
	size_t file_count;
	/* The open "if", "menu" and "choice" blocks. Only their conditions matter. */
	struct kconfig_symbol blocks[DEEPEST];
	size_t block_count;
	unsigned int choices;
	struct kconfig_symbol *entry; /* what the next attribute belongs to, or NULL */
};

static void free_symbol(struct kconfig_symbol *symbol)
{
	free(symbol->name);
	free(symbol->type);
	strlist_free(&symbol->defaults);
	strlist_free(&symbol->depends);
	strlist_free(&symbol->visible);
	strlist_free(&symbol->selects);
	strlist_free(&symbol->ranges);
}

static void open_file(struct reader *reader, const char *name)
{
	const char *variable = strstr(name, ARCH_VARIABLE);
	auto_free char *path =
		variable ? xasprintf("%s/%.*sx86%s", reader->tree, (int)(variable - name), name,
				     variable + strlen(ARCH_VARIABLE))
			 : xasprintf("%s/%s", reader->tree, name);
	char *text = NULL;

	/* Kconfig itself refuses a file that sources itself, and says where. */
	for (size_t i = 0; i < reader->file_count; i++)
		if (streq(reader->files[i].path, path))
			return;
	if (reader->file_count == DEEPEST || read_file(path, 16 * MIB, &text, NULL))
		return;
	for (char *joint = text; (joint = strstr(joint, "\\\n"));)
		joint[0] = joint[1] = ' ';
	reader->files[reader->file_count++] = (struct file){ xstrdup(path), text, text };
}

static size_t indent_of(const char *line)
{
	size_t column = 0;

	for (; *line == ' ' || *line == '\t'; line++)
		column = *line == '\t' ? (column | 7) + 1 : column + 1;
	return column;
}

/* It ends at the first line that is indented less than its own first line. */
static void skip_help(struct file *file)
{
	size_t first = 0;

	while (file->rest) {
		size_t indent = indent_of(file->rest);

		if (!strchr("\n", file->rest[strspn(file->rest, BLANKS)])) {
			if (!indent || indent < first)
				return;
			first = first ? first : indent;
		}
		strsep(&file->rest, "\n");
	}
}

/* Cuts a comment, and leaves one space wherever there was white space outside quotes. */
static void tidy(char *line)
{
	char *to = line, quote = '\0';

	for (const char *at = line; *at && (quote || *at != '#'); at++) {
		if (quote && at[0] == '\\' && at[1])
			*to++ = *at++;
		else if (*at == quote || (!quote && strchr("\"'", *at)))
			quote = (char)(quote ? '\0' : *at);
		if (quote || !strchr(BLANKS, *at))
			*to++ = *at;
		else if (to > line && to[-1] != ' ')
			*to++ = ' ';
	}
	to -= to > line && to[-1] == ' ';
	*to = '\0';
}

static void add_all(struct strlist *to, const struct strlist *from)
{
	for (size_t i = 0; i < from->count; i++)
		xadd(to, from->items[i]);
}

static void open_symbol(struct reader *reader, const char *name)
{
	struct kconfig *kconfig = reader->kconfig;
	struct kconfig_symbol *symbol;

	symbol = reader->entry = APPEND(kconfig->symbols, kconfig->count);
	*symbol = (struct kconfig_symbol){ .name = xasprintf("CONFIG_%s", name) };
	for (size_t i = 0; i < reader->block_count; i++) {
		add_all(&symbol->depends, &reader->blocks[i].depends);
		add_all(&symbol->visible, &reader->blocks[i].visible);
		if (reader->blocks[i].choice)
			symbol->choice = reader->blocks[i].choice;
	}
}

static void open_block(struct reader *reader, const char *word, const char *rest)
{
	if (reader->block_count == DEEPEST)
		return;
	reader->entry = &reader->blocks[reader->block_count++];
	*reader->entry =
		(struct kconfig_symbol){ .choice = streq(word, "choice") ? ++reader->choices : 0 };
	if (streq(word, "if"))
		xadd(&reader->entry->depends, rest);
}

static void take_prompt(struct kconfig_symbol *entry, const char *text)
{
	const char *end = text + 1;

	if (*text != '"' && *text != '\'')
		return;
	while (*end && *end != *text)
		end += end[0] == '\\' && end[1] ? 2 : 1;
	entry->has_prompt = true;
	if (*end && starts_with(end + 1, " if "))
		xadd(&entry->visible, end + 1 + strlen(" if "));
}

/* "depends on X if Y" asks for X only where Y is on (menu_add_dep() in scripts/kconfig). */
static void take_dependency(struct kconfig_symbol *entry, const char *text)
{
	const char *condition = NULL;
	auto_free char *needed = expression_before_if(text, &condition);

	if (condition)
		xaddf(&entry->depends, "%s || (%s) = n", needed, condition);
	else
		xadd(&entry->depends, needed);
}

static void take_attribute(struct kconfig_symbol *entry, const char *word, const char *rest)
{
	static const char *const types[] = { "bool", "tristate", "int", "hex", "string" };
	bool with_default = starts_with(word, "def_");

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		if (!streq(with_default ? word + strlen("def_") : word, types[i]))
			continue;
		free(entry->type);
		entry->type = xstrdup(types[i]);
		if (!with_default)
			take_prompt(entry, rest);
	}
	if (streq(word, "prompt"))
		take_prompt(entry, rest);
	else if (with_default || streq(word, "default"))
		xadd(&entry->defaults, rest);
	else if (streq(word, "transitional"))
		entry->transitional = true;
	else if (streq(word, "depends") && starts_with(rest, "on "))
		take_dependency(entry, rest + strlen("on "));
	else if (streq(word, "visible") && starts_with(rest, "if "))
		xadd(&entry->visible, rest + strlen("if "));
	else if (streq(word, "select"))
		xadd(&entry->selects, rest);
	else if (streq(word, "range"))
		xadd(&entry->ranges, rest);
}

static void take_line(struct reader *reader, struct file *file, char *line)
{
	char none[] = "", *rest = line;
	const char *word = strsep(&rest, " ");

	rest = rest ? rest : none;
	if (streq(word, "help") || streq(word, "---help---")) {
		skip_help(file);
	} else if (streq(word, "config") || streq(word, "menuconfig")) {
		open_symbol(reader, rest);
	} else if (streq(word, "if") || streq(word, "menu") || streq(word, "choice")) {
		open_block(reader, word, rest);
	} else if (streq(word, "endif") || streq(word, "endmenu") || streq(word, "endchoice")) {
		if (reader->block_count)
			free_symbol(&reader->blocks[--reader->block_count]);
		reader->entry = NULL;
	} else if (streq(word, "source")) {
		rest += *rest == '"';
		open_file(reader, strsep(&rest, "\""));
	} else if (streq(word, "comment")) {
		reader->entry = NULL;
	} else if (reader->entry) {
		take_attribute(reader->entry, word, rest);
	}
}

struct kconfig *kconfig_read(const char *tree)
{
	struct reader reader = { .tree = tree, .kconfig = xcalloc(1, sizeof(struct kconfig)) };

	open_file(&reader, "Kconfig");
	while (reader.file_count) {
		struct file *file = &reader.files[reader.file_count - 1];
		char *line = strsep(&file->rest, "\n");

		if (line) {
			tidy(line);
			take_line(&reader, file, line);
		} else {
			free(file->path);
			free(file->text);
			reader.file_count--;
		}
	}
	while (reader.block_count)
		free_symbol(&reader.blocks[--reader.block_count]);
	return reader.kconfig;
}

void kconfig_free(struct kconfig *kconfig)
{
	if (!kconfig)
		return;
	for (size_t i = 0; i < kconfig->count; i++)
		free_symbol(&kconfig->symbols[i]);
	free(kconfig->symbols);
	free(kconfig);
}

const struct kconfig_symbol *kconfig_find(const struct kconfig *kconfig, const char *name)
{
	const struct kconfig_symbol *found = NULL;

	for (size_t i = 0; i < kconfig->count && !(found && found->has_prompt); i++)
		if (streq(kconfig->symbols[i].name, name) &&
		    (!found || kconfig->symbols[i].has_prompt))
			found = &kconfig->symbols[i];
	return found;
}

const struct kconfig_symbol *kconfig_successor(const struct kconfig *kconfig, const char *name)
{
	const struct kconfig_symbol *old = kconfig_find(kconfig, name);

	for (size_t i = 0; old && old->transitional && i < kconfig->count; i++)
		if (strlist_has(&kconfig->symbols[i].defaults, name + strlen("CONFIG_")))
			return &kconfig->symbols[i];
	return NULL;
}

const struct kconfig_symbol *kconfig_chosen(const struct kconfig *kconfig,
					    const struct kconfig_symbol *symbol, const char *config)
{
	for (size_t i = 0; symbol->choice && i < kconfig->count; i++)
		if (kconfig->symbols[i].choice == symbol->choice &&
		    config_is_built_in(config, kconfig->symbols[i].name))
			return &kconfig->symbols[i];
	return NULL;
}
