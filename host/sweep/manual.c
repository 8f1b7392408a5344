/* The manual's list of keys, from the table. */
#include "host/base/base.h"
#include "host/sweep/sweep.h"

static void print_values(FILE *out, const struct key *key)
{
	static const char *const plain[] = {
		[KEY_TEXT] = "text",   [KEY_SWITCH] = "`on`, `off`", [KEY_PATH] = "a path",
		[KEY_PATHS] = "paths", [KEY_WORDS] = "words",	     [KEY_NAMES] = "names",
		[KEY_FAMILY] = "text",
	};
	auto_strlist struct strlist choices = { 0 };

	if (key->type == KEY_INTEGER || key->type == KEY_NUMBER) {
		fprintf(out, "a %snumber from %.10g to %.10g",
			key->type == KEY_INTEGER ? "whole " : "", key->min, key->max);
		if (key->choices)
			fprintf(out, ", or `%s`", key->choices);
		return;
	}
	if (key->type != KEY_CHOICE)
		fprintf(out, "%s%s", plain[key->type], key->choices ? ", or " : "");
	xsplit(&choices, key->choices ? key->choices : "", " ");
	for (size_t i = 0; i < choices.count; i++)
		fprintf(out, "%s`%s`", i ? ", " : "", choices.items[i]);
}

static void print_table(FILE *out, const char *heading, enum key_scope scope, bool builds)
{
	fprintf(out, "\n## %s\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n",
		heading);
	for (const struct key *key = key_table; key->name; key++) {
		if (key->scope != scope || key->builds != builds)
			continue;
		fprintf(out, "| `%s%s` | ", key->name, key->type == KEY_FAMILY ? "NAME" : "");
		print_values(out, key);
		if (key->preset)
			fprintf(out, " | `%s` | %s |\n", key->preset, key->help);
		else
			fprintf(out, " | %s | %s |\n", key->otherwise ? key->otherwise : "",
				key->help);
	}
}

void keys_print_manual(FILE *out)
{
	fputs("# Sweep keys\n\n"
	      "This page lists every key of a [sweep file](sweep.md). `bootvet help keys` prints "
	      "it.\n"
	      "A key of a variant may also stand under `[sweep]`, except for `from`. It then "
	      "holds for\nevery variant that does not set it.\n",
	      out);
	print_table(out, "Keys of the sweep", KEY_OF_SWEEP, false);
	print_table(out, "Keys of a variant", KEY_OF_VARIANT, false);
	print_table(out, "Keys of a variant that bootvet builds", KEY_OF_VARIANT, true);
	print_table(out, "Keys of a load", KEY_OF_LOAD, false);
}
