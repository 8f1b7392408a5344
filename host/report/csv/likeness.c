/* Names that a person would take for one, such as "Generic" and "generic.". */
#include "host/base/base.h"
#include "host/report/csv/private.h"

#include <ctype.h>
#include <iconv.h>
#include <locale.h>

/* The name in lower-case ASCII, with no blanks and no full stop; NULL if it has no such form. */
static char *plain_form(iconv_t converter, const char *name)
{
	auto_free char *copy = xstrdup(name);
	size_t size = strlen(name), room = 8 * size;
	char *form = xcalloc(room + 1, 1), *in = copy, *out = form;

	if (iconv(converter, &in, &size, &out, &room) == (size_t)-1 || strchr(form, '?')) {
		free(form);
		return NULL;
	}
	out = form;
	for (const char *at = form; *at; at++)
		if (!isspace((unsigned char)*at) && !streq(at, "."))
			*out++ = (char)tolower((unsigned char)*at);
	*out = '\0';
	return form;
}

static void compare_names(struct study *study, iconv_t converter, const struct strlist *names,
			  const char *kind)
{
	struct index forms = { 0 };

	for (size_t i = 0; i < names->count; i++) {
		auto_free char *form = plain_form(converter, names->items[i]);
		uint32_t first = form ? index_find(&forms, form) : NOWHERE;

		if (first != NOWHERE)
			xaddf(&study->warnings,
			      "\"%s\" and \"%s\" look alike, but count as two %s; if they are one, "
			      "spell them the same",
			      names->items[first], names->items[i], kind);
		else if (form)
			index_add(&forms, form, i);
	}
	index_free(&forms);
}

void warn_of_like_names(struct study *study)
{
	/* iconv takes its transliterations from the locale. */
	locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(unicode);
	iconv_t converter = iconv_open("ASCII//TRANSLIT", "UTF-8");
	auto_strlist struct strlist variants = { 0 }, metrics = { 0 };

	for (uint32_t i = 0; i < study->variant_count; i++)
		xadd(&variants, study->variants[i].name);
	for (uint32_t i = 0; i < study->metric_count; i++)
		xadd(&metrics, study->metrics[i].name);
	if ((intptr_t)converter != -1) {
		compare_names(study, converter, &variants, "variants");
		compare_names(study, converter, &metrics, "metrics");
		iconv_close(converter);
	}
	uselocale(before);
	if (unicode)
		freelocale(unicode);
}
