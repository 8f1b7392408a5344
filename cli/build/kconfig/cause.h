/* Traces an option that is off back through Kconfig's dependencies, to what keeps it off. */
#pragma once

#include "cli/build/kconfig/kconfig.h"

struct cause_question {
	const struct kconfig *kconfig;
	const char *before, *after; /* the configs where it is on, and where it is off */
	const char *asked;	    /* the options that the user wrote, as a config */
	const char *chosen;	    /* "after" with those options, as Kconfig settles it */
};

struct cause {
	bool given_up; /* the user's options would turn it off anyway */
	bool follows;  /* it depends on another option that was on before */
	char *test;    /* the first unmet condition that rests on a test of the tools; or NULL */
	char *probe;   /* that test, with the name of its symbol */
};

void cause_find(const struct cause_question *question, const struct kconfig_symbol *symbol,
		struct cause *cause);
void cause_free(struct cause *cause);
