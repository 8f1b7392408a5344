#include "host/search/bisect/private.h"

#include <sys/param.h>

static uint32_t place_of(const struct space *space, const char *point)
{
	return index_find(&((const struct line *)space)->places, point);
}

void line_add(struct line *line, const char *point)
{
	index_add(&line->places, point, line->points.count);
	xadd(&line->points, point);
	line->space.good = line->points.items[0];
	line->space.bad = line->points.items[line->points.count - 1];
}

void line_free(struct line *line)
{
	strlist_free(&line->points);
	index_free(&line->places);
}

int line_suspects(struct space *space, const char *bad, const struct strlist *goods,
		  struct strlist *suspects)
{
	char *const *points = ((struct line *)space)->points.items;
	uint32_t good = 0, last = place_of(space, bad), middle;

	for (size_t i = 0; i < goods->count; i++)
		good = MAX(good, place_of(space, goods->items[i]));
	middle = (good + last) / 2;
	for (uint32_t away = 0; middle + away < last; away++) {
		if (middle > good + away)
			xadd(suspects, points[middle - away]);
		xadd(suspects, points[middle + away + 1]);
	}
	return 0;
}

int line_parents(struct space *space, const char *point, struct strlist *parents)
{
	xadd(parents, ((struct line *)space)->points.items[place_of(space, point) - 1]);
	return 0;
}

bool line_precedes(struct space *space, const char *earlier, const char *later)
{
	return place_of(space, earlier) <= place_of(space, later);
}
