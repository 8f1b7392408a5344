#include "host/base/base.h"
#include "host/medium/lava/private.h"

struct lab_device *lab_device_add(struct lab_device_list *list, const char *type,
				  const char *device)
{
	list->items = array_grow(list->items, list->count, sizeof(*list->items));
	list->items[list->count] = (struct lab_device){ .name = xstrdup(device ? device : type),
							.type = xstrdup(type),
							.device = device ? xstrdup(device) : NULL,
							.picked = !device,
							.next = 1 };
	return &list->items[list->count++];
}

void lab_device_list_free(struct lab_device_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		struct lab_device *target = &list->items[i];

		free(target->name);
		free(target->type);
		free(target->device);
		method_free(&target->method);
		strlist_free(&target->tags);
	}
	free(list->items);
	*list = (struct lab_device_list){ 0 };
}
