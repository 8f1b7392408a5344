/* What this folder gives to the rest of host/build. */
#pragma once

#include "host/build/build.h"
#include "lib/strlist.h"

/*
 * cause.c
 *
 * Traces an option that is off back through Kconfig's dependencies, to what keeps it off.
 */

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

/*
 * expression.c
 *
 * Kconfig's conditions, weighed against a finished .config.
 */

enum tristate {
	TRISTATE_NO,
	TRISTATE_MODULE,
	TRISTATE_YES,
};

/* A macro, such as $(cc-option,...), can't be run here and counts as met. */
enum tristate expression_value(const char *expression, const char *config);
/* Adds the parts that "&&" joins, all of which must hold. */
void expression_split(const char *expression, struct strlist *parts);
/* Adds the symbols that it names, each once and with "CONFIG_". */
void expression_symbols(const char *expression, struct strlist *symbols);
/* Adds each such part of the conditions that is below least, once. */
void expression_find_unmet(const struct strlist *conditions, enum tristate least,
			   const char *config, struct strlist *unmet);
/* "A" of "A if B", in new memory. *condition is then "B", or NULL without an "if". */
char *expression_before_if(const char *text, const char **condition);
/* Whether a symbol, given with "CONFIG_", is "y" or "m". */
bool symbol_is_on(const char *name, const char *config);
