#include "host/base/base.h"

uint32_t index_find(const struct index *index, const char *name)
{
	const json_t *place = json_object_get(index->places, name);

	return place ? (uint32_t)json_integer_value(place) : NOWHERE;
}

void index_add(struct index *index, const char *name, size_t place)
{
	if (!index->places)
		index->places = json_object();
	json_object_set_new_nocheck(index->places, name, json_integer((json_int_t)place));
}

void index_free(struct index *index)
{
	json_decref(index->places);
	index->places = NULL;
}
