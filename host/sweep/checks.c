#include "host/base/base.h"
#include "host/sweep/private.h"
#include "host/sweep/sweep.h"
#include "lib/cmdline.h"
#include "lib/diskless.h"
#include "lib/image.h"
#include "lib/netconsole.h"
#include "lib/number.h"
#include "lib/recovery.h"
#include "probes/idle/idle.h"
#include "probes/payload/payload.h"
#include "probes/tunes/tunes.h"

#include <ctype.h>
#include <strings.h>

#define CONSOLE_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789,"
#define PACKAGE_START "abcdefghijklmnopqrstuvwxyz0123456789"
#define SYMBOL_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
#define LONGEST_METRIC 40

const char *check_name(const char *key, const char *value)
{
	(void)key;
	return *value && strlen(value) <= LONGEST_NAME ? NULL : "a name has from 1 to 80 bytes";
}

const char *check_cmdline(const char *key, const char *value)
{
	auto_strlist struct strlist words = { 0 };

	(void)key;
	if (cmdline_words(value, &words))
		return "a double quote is not closed; close it, or remove it";
	if (cmdline_value(&words, "bootvet.sweep") || cmdline_value(&words, "bootvet.slot"))
		return "bootvet sets bootvet.sweep and bootvet.slot itself; remove them";
	if (cmdline_value(&words, ARMED_WORD))
		return "bootvet sets " ARMED_WORD " itself; remove it";
	if (cmdline_value(&words, STORE_WORD) || cmdline_value(&words, POWER_OFF_WORD))
		return "whatever hands out the slots sets " STORE_WORD " and " POWER_OFF_WORD
		       "; remove them";
	return NULL;
}

const char *check_console(const char *key, const char *value)
{
	(void)key;
	if (!*value || strlen(value) > 40 || value[strspn(value, CONSOLE_CHARACTERS)])
		return "name one console as the kernel does, such as ttyS1,115200 or tty0";
	return NULL;
}

const char *check_ipxe_home(const char *key, const char *value)
{
	(void)key;
	return *value ? NULL : "name an iPXE command, such as poweroff, or remove the line";
}

const char *check_receiver(const char *key, const char *value)
{
	(void)key;
	if (netconsole_parse_receiver(value, &(struct netconsole){ 0 }))
		return NULL;
	return "name the receiver by its IPv4 address, such as 192.0.2.1 or 192.0.2.1:6666";
}

const char *check_ref(const char *key, const char *value)
{
	(void)key;
	return *value == '-' ? "name a branch, a tag or a commit" : NULL;
}

const char *check_options(const char *key, const char *value)
{
	auto_strlist struct strlist words = { 0 };

	(void)key;
	split_options(value, &words);
	for (size_t i = 0; i < words.count; i++) {
		auto_free char *option = option_parse(words.items[i]);

		if (!option)
			return "write CONFIG_NAME=VALUE for each, with spaces only between them, "
			       "=n to turn one off, and quotes around a value with a comma or a "
			       "space";
	}
	return NULL;
}

const char *check_compiler(const char *key, const char *value)
{
	bool known = starts_with(basename(value), "clang") || strstr(basename(value), "gcc");

	(void)key;
	if (!*value || (known && !strpbrk(value, " \t") && (*value == '/' || !strchr(value, '/'))))
		return NULL;
	return "write gcc or clang, a version such as gcc-13 or clang-19, or the absolute path of "
	       "one";
}

const char *check_idle_table(const char *key, const char *value)
{
	auto_strlist struct strlist words = { 0 };

	(void)key;
	xsplit(&words, value, " \t");
	if (words.count <= 1 || (words.count == 3 && !strcasecmp(words.items[1], "like")))
		return NULL;
	return "write host, a model such as 0xb7, or one with the model whose table it reuses, "
	       "such as \"0xb7 like 0x97\"";
}

const char *check_share(const char *key, const char *value)
{
	double share = 0;

	(void)key;
	return idle_parse_share(value, &share);
}

const char *check_pin(const char *key, const char *value)
{
	(void)key;
	return pin_check(value);
}

const char *check_kernel_name(const char *key, const char *value)
{
	(void)key;
	if (value[0] && !value[strspn(value, "abcdefghijklmnopqrstuvwxyz0123456789_-")])
		return NULL;
	return "write one name, in lower case, as the kernel lists it";
}

const char *check_epp(const char *key, const char *value)
{
	static const char *const names[] = { "performance", "balance_performance", "balance_power",
					     "power" };
	uint32_t number = 0;

	(void)key;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (streq(value, names[i]))
			return NULL;
	if (!parse_u32(value, &number) && number <= 255)
		return NULL;
	return "write performance, balance_performance, balance_power, power, or 0 to 255";
}

const char *check_tune_path(const char *key, const char *value)
{
	const char *name = strchr(key + strlen("tune."), '.') + 1;

	if (!name[0] || strstr(name, "..") || strstr(name, "//") || !strpbrk(name, "./"))
		return "name the file, as in tune.sysctl.vm.swappiness or "
		       "tune.sysfs.kernel/mm/ksm/run";
	return value[0] ? NULL : "give the value to write";
}

const char *check_variable(const char *key, const char *value)
{
	const char *name = key + strlen(PAYLOAD_ENV_PREFIX);

	(void)value;
	for (const char *at = name; *at; at++)
		if (*at != '_' && !(at == name ? isalpha : isalnum)((unsigned char)*at))
			return "a variable's name has letters, \"_\" and, after the first, digits";
	return NULL;
}

const char *check_metric(const char *key, const char *value)
{
	const char *name = key + strlen(PAYLOAD_FIGURE_PREFIX), *problem;
	struct payload_figure figure;

	if (name[strspn(name, NAME_CHARACTERS)] || strlen(name) > LONGEST_METRIC)
		return "a metric's name has up to 40 letters, digits, \"_\" and \"-\"";
	problem = payload_figure_parse(value, &figure);
	if (!problem)
		regfree(&figure.pattern);
	return problem;
}

const char *check_packages(const char *key, const char *value)
{
	auto_strlist struct strlist names = { 0 };

	(void)key;
	xsplit(&names, value, MODULE_SEPARATORS);
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];

		if (!strchr(PACKAGE_START, *name) || name[strspn(name, PACKAGE_START "+-.")])
			return "a package's name has lower-case letters, digits, \"+\", \"-\" and "
			       "\".\"";
	}
	return NULL;
}

const char *check_words(const char *key, const char *value)
{
	auto_strlist struct strlist words = { 0 };

	(void)key;
	return cmdline_words(value, &words) ? "a double quote is not closed; close it" : NULL;
}

const char *check_needs(const char *key, const char *value)
{
	auto_strlist struct strlist symbols = { 0 };

	(void)key;
	xsplit(&symbols, value, MODULE_SEPARATORS);
	for (size_t i = 0; i < symbols.count; i++) {
		const char *symbol = symbols.items[i];

		if (!starts_with(symbol, "CONFIG_") || symbol[strspn(symbol, SYMBOL_CHARACTERS)])
			return "name symbols with their prefix and no value, such as CONFIG_INET";
	}
	return NULL;
}

const char *check_budget(const char *key, const char *value)
{
	(void)key;
	return duration_parse(value) > 0
		       ? NULL
		       : "write a time with its unit, such as 8h, 90min or 1h 30min";
}

const char *check_goal(const char *key, const char *value)
{
	auto_strlist struct strlist words = { 0 };

	(void)key;
	xsplit(&words, value, MODULE_SEPARATORS);
	for (size_t i = 0; i < words.count; i++) {
		const char *colon = strchr(words.items[i], ':');
		double weight = 1;

		if (colon == words.items[i] || (colon && parse_double(colon + 1, &weight)) ||
		    weight < 1e-6 || weight > 1e6)
			return "write NAME or NAME:WEIGHT for each, such as \"fork:2 pipe\", with "
			       "a weight from 0.000001 to 1000000";
	}
	return NULL;
}
