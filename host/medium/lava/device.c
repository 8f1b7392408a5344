#include "host/base/base.h"
#include "host/medium/lava/private.h"

struct lab_device *lab_device_add(struct lab_device_list *list, const char *type,
				  const char *hostname)
{
	list->items = array_grow(list->items, list->count, sizeof(*list->items));
	list->items[list->count] =
		(struct lab_device){ .name = xstrdup(hostname ? hostname : type),
				     .type = xstrdup(type),
				     .hostname = hostname ? xstrdup(hostname) : NULL,
				     .picked = !hostname,
				     .next = 1 };
	return &list->items[list->count++];
}

void lab_device_list_free(struct lab_device_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		struct lab_device *device = &list->items[i];

		free(device->name);
		free(device->type);
		free(device->hostname);
		method_free(&device->method);
		strlist_free(&device->tags);
	}
	free(list->items);
	*list = (struct lab_device_list){ 0 };
}
