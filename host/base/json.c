#include "host/base/base.h"

#include <math.h>

json_t *json_text(const char *text)
{
	auto_free char *plain = NULL;
	json_t *value = text ? json_string(text) : json_null();

	if (value || !text)
		return value;
	plain = xstrdup(text);
	for (char *at = plain; *at;) {
		uint32_t code;
		size_t length = utf8_decode(at, &code);

		if (!length)
			*at = '?';
		at += length ? length : 1;
	}
	return json_string(plain);
}

json_t *json_number(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_texts(const struct strlist *list)
{
	json_t *array = json_array();

	for (size_t i = 0; i < list->count; i++)
		json_array_append_new(array, json_text(list->items[i]));
	return array;
}

json_t *json_of_features(struct feature_set features)
{
	json_t *names = json_array();

	for (EACH_FEATURE(feature, features))
		json_array_append_new(names, json_string(feature_name(feature)));
	return names;
}

void json_print(FILE *out, json_t *value)
{
	json_dumpf(value, out, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
	fputc('\n', out);
	json_decref(value);
}

void json_add_to(json_t *object, const char *key, json_int_t amount)
{
	json_t *sum = json_object_get(object, key);

	if (sum)
		json_integer_set(sum, json_integer_value(sum) + amount);
	else
		json_object_set_new(object, key, json_integer(amount));
}
