/*
 * What glibc's "ld.so --help" says of the levels, the highest first:
 *
 *	x86-64-v3
 *	x86-64-v2 (supported, searched)
 */
#include "host/base/base.h"
#include "host/target/cpu/formats.h"

#define LEVEL "x86-64-v"

int cpu_read_loader(const char *path, const char *text, struct cpu *cpu)
{
	struct processor *processor = &cpu->processor;
	unsigned int met = 0, unmet = FEATURE_MAX_LEVEL + 1;

	for (const char *at = text; (at = strstr(at, LEVEL));) {
		bool starts_word = at == text || strchr(" \n", at[-1]);
		unsigned int level;
		const char *rest;

		at += strlen(LEVEL);
		level = (unsigned int)(*at - '0');
		if (!starts_word || level < 2 || level > FEATURE_MAX_LEVEL)
			continue;
		rest = at + 1 + strspn(at + 1, " ");
		if (starts_with(rest, "(supported") && level > met)
			met = level;
		else if (*rest == '\n' && level < unmet)
			unmet = level;
	}
	if (!met && (unmet > FEATURE_MAX_LEVEL ||
		     !(strstr(text, "glibc-hwcaps") || strstr(text, LEVEL "4\n" LEVEL "3\n"))))
		return -ENOMSG;
	if (unmet <= met)
		return fail("%s calls x86-64-v%u both supported and not; give one machine's output",
			    path, unmet);
	processor->cores = 1;
	processor->has = processor->on_some = feature_set_of_level(met ? met : 1);
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
		if (!feature_set_has(processor->has, feature))
			feature_set_add(&processor->unknown, feature);
	/* "grep supported" leaves only the levels that are met. */
	cpu->highest_level = unmet > FEATURE_MAX_LEVEL ? met : unmet - 1;
	cpu->partial = cpu->highest_level > (met ? met : 1);
	return 0;
}
