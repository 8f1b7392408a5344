#include "cli/command.h"
#include "host/base/base.h"
#include "host/report/report.h"
#include "lib/number.h"

#include <getopt.h>
#include <sys/param.h>

/* What getopt_long() returns for the first option that has no letter. */
#define FIRST_LONG 256

static char *form_of(const struct command_option *option)
{
	return xasprintf("--%s%s%s", option->name, option->argument ? " " : "",
			 option->argument ? option->argument : "");
}

/* The manual page and the completions in packaging/ read this layout. */
static void print_help(const struct command *command, const struct command_option *options)
{
	const char *operands = command->operands ? command->operands : "";
	int width = 0;

	printf("usage: bootvet %s%s%s [OPTION]...\n\n%s\n\n", command->name, *operands ? " " : "",
	       operands, command->summary);
	for (const struct command_option *option = options; option->name; option++) {
		auto_free char *form = form_of(option);

		width = MAX(width, (int)strlen(form));
	}
	for (const struct command_option *option = options; option->name; option++) {
		auto_free char *form = form_of(option);

		if (option->letter)
			printf("  -%c, %-*s  %s\n", option->letter, width, form, option->help);
		else
			printf("      %-*s  %s\n", width, form, option->help);
	}
	if (command->example)
		printf("\nexample: %s\n", command->example);
}

__attribute__((noreturn)) static void leave_with_usage(const struct command *command)
{
	fprintf(stderr, "usage: bootvet %s %s; see \"bootvet %s --help\"\n", command->name,
		command->operands ? command->operands : "[OPTION]...", command->name);
	exit(EXIT_ERROR);
}

static void refuse_option(const struct command_option *options, const char *word)
{
	auto_free char *name = xstrdup(word + strspn(word, "-"));
	struct suggestion suggestion = { .word = name };

	name[strcspn(name, "=")] = '\0';
	for (; options->name; options++)
		suggest(&suggestion, options->name);
	if (suggestion.best && !streq(suggestion.best, name))
		fail("unknown option \"%s\"; did you mean \"--%s\"?", word, suggestion.best);
	else
		fail("unknown option \"%s\"", word);
}

/* getopt_long() takes any unique prefix, which a later option would make ambiguous. */
static bool spelt_out(const char *word, const char *name)
{
	return !starts_with(word, "--") || strcspn(word + 2, "=") == strlen(name);
}

static void take(const struct command_option *option)
{
	if (option->flag)
		*option->flag = true;
	else if (option->value)
		*option->value = optarg;
	else
		xadd(option->values, optarg);
}

void command_parse(const struct command *command, const struct command_option *options, int argc,
		   char **argv, struct strlist *operands)
{
	auto_free struct option *longs = NULL;
	auto_free char *letters = xstrdup("-:h");
	size_t count = 0;

	while (options[count].name)
		count++;
	longs = xcalloc(count + 2, sizeof(*longs));
	for (size_t i = 0; i < count; i++) {
		const struct command_option *option = &options[i];

		longs[i] = (struct option){ option->name, !option->flag, NULL,
					    option->letter ? option->letter : FIRST_LONG + (int)i };
		if (option->letter)
			xappend(&letters, "%c%s", option->letter, option->flag ? "" : ":");
	}
	longs[count] = (struct option){ "help", no_argument, NULL, 'h' };

	for (;;) {
		const char *word = argv[optind];
		int code = getopt_long(argc, argv, letters, longs, NULL);
		size_t i = 0;

		if (code == -1)
			break;
		if (code == 1) {
			xadd(operands, optarg);
			continue;
		}
		if (code == 'h') {
			print_help(command, options);
			exit(EXIT_WELL);
		}
		if (code == ':') {
			fail("%s needs a value", word);
			leave_with_usage(command);
		}
		while (i < count && longs[i].val != code)
			i++;
		if (i == count || !spelt_out(word, options[i].name)) {
			refuse_option(options, word);
			leave_with_usage(command);
		}
		take(&options[i]);
	}
	while (optind < argc)
		xadd(operands, argv[optind++]);

	if (operands->count > command->max_operands) {
		fail("unexpected \"%s\"", operands->items[command->max_operands]);
		leave_with_usage(command);
	}
	if (operands->count < command->min_operands)
		leave_with_usage(command);
}

int command_read_percent(const char *option, const char *text, double *value)
{
	auto_free char *number = text ? xstrdup(text) : NULL;

	if (!number)
		return 0;
	if (*number && number[strlen(number) - 1] == '%')
		number[strlen(number) - 1] = '\0';
	if (parse_double(number, value) || *value < 0 || *value > MAX_PERCENT)
		return fail("--%s takes a percentage from 0 to %g, such as 1.5, not \"%s\"", option,
			    MAX_PERCENT, text);
	return 0;
}
