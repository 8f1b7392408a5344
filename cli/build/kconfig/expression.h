/* Kconfig's conditions, weighed against a finished .config. */
#pragma once

#include "lib/strlist.h"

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
