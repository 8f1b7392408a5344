#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "lib/diskless.h"

static const char *name_of(const json_t *device)
{
	return tree_text(device, "hostname");
}

static bool takes_jobs(const json_t *device)
{
	return streq(tree_text(device, "health"), "Good") ||
	       streq(tree_text(device, "health"), "Unknown");
}

/* A device lists its tags by number. From here on it has them as the keys of "has". */
static void name_tags(const struct lab *lab, json_t *device)
{
	const json_t *numbers = json_object_get(device, "tags");
	json_t *names = json_object();

	for (size_t i = 0; i < json_array_size(numbers); i++) {
		for (size_t j = 0; j < json_array_size(lab->tags); j++) {
			const json_t *tag = json_array_get(lab->tags, j);

			if (json_equal(json_array_get(numbers, i), json_object_get(tag, "id")))
				json_object_set_new(names, tree_text(tag, "name"), json_true());
		}
	}
	json_object_set_new(device, "has", names);
}

int lab_read(struct lab *lab)
{
	int err = server_get_list(lab->server, "devices/?ordering=hostname", &lab->devices);

	if (!err)
		err = server_get_list(lab->server, "tags/?ordering=id", &lab->tags);
	for (size_t i = 0; i < json_array_size(lab->devices) && !err; i++)
		name_tags(lab, json_array_get(lab->devices, i));
	return err;
}

static bool fits(const json_t *device, const char *type, const struct strlist *tags)
{
	if (!streq(tree_text(device, "device_type"), type))
		return false;
	for (size_t i = 0; i < tags->count; i++)
		if (!tree_at(device, "has", tags->items[i]))
			return false;
	return true;
}

static size_t count_fitting(const struct lab *lab, const char *type, const struct strlist *tags)
{
	size_t count = 0;

	for (size_t i = 0; i < json_array_size(lab->devices); i++)
		count += fits(json_array_get(lab->devices, i), type, tags);
	return count;
}

static json_t *find(const struct lab *lab, const char *key, const char *value)
{
	for (size_t i = 0; i < json_array_size(lab->devices); i++)
		if (streq(tree_text(json_array_get(lab->devices, i), key), value))
			return json_array_get(lab->devices, i);
	return NULL;
}

static int refuse_unknown(const struct lab *lab, const char *key, const char *value)
{
	struct suggestion suggestion = { .word = value };

	for (size_t i = 0; i < json_array_size(lab->devices); i++)
		suggest(&suggestion, tree_text(json_array_get(lab->devices, i), key));
	return fail("%s has no device %s \"%s\" that you may see and that isn't retired; %s",
		    lab->server->account.url, streq(key, "hostname") ? "named" : "of the type",
		    value, suggestion_or(&suggestion, "\"lavacli devices list\" shows them"));
}

static int add_once(struct lab_device_list *targets, const char *type, const char *device)
{
	const char *name = device ? device : type;

	if (!machine_name_is_valid(name))
		return fail("\"%s\" can't name a machine, which takes " MACHINE_NAME_RULE, name);
	for (size_t i = 0; i < targets->count; i++) {
		const struct lab_device *other = &targets->items[i];

		if (streq(other->type, type) && other->picked != !device)
			return fail("--device-type %s may pick %s, which is named too; name each "
				    "device of that type, or use --all-of",
				    type, device ? device : other->device);
		if (streq(other->name, name))
			return streq(other->type, type)
				       ? 0
				       : fail("\"%s\" is both a device and a type; name a device "
					      "of that type",
					      name);
	}
	lab_device_add(targets, type, device);
	return 0;
}

static int choose_of_type(const struct lab *lab, const char *type, bool all,
			  struct lab_device_list *targets)
{
	size_t working = 0;
	int err = 0;

	if (!find(lab, "device_type", type))
		return refuse_unknown(lab, "device_type", type);
	for (size_t i = 0; i < json_array_size(lab->devices) && !err; i++) {
		const json_t *device = json_array_get(lab->devices, i);

		if (!fits(device, type, &lab->wish->tags))
			continue;
		working += takes_jobs(device);
		if (takes_jobs(device))
			err = add_once(targets, type, all ? name_of(device) : NULL);
		else if (all)
			warn("%s is left out: its health is %s", name_of(device),
			     tree_text(device, "health"));
	}
	if (!working)
		return fail("no device of the type %s %s; see %s/scheduler/device_type/%s", type,
			    lab->wish->tags.count ? "is in working order and has those tags"
						  : "is in working order",
			    lab->server->account.url, type);
	return err;
}

int lab_choose(const struct lab *lab, struct lab_device_list *targets)
{
	const struct wish *wish = lab->wish;
	int err = 0;

	for (size_t i = 0; i < wish->devices.count && !err; i++) {
		const char *name = wish->devices.items[i];
		const json_t *device = find(lab, "hostname", name);

		err = device ? add_once(targets, tree_text(device, "device_type"), name)
			     : refuse_unknown(lab, "hostname", name);
	}
	for (size_t i = 0; i < wish->all_of.count && !err; i++)
		err = choose_of_type(lab, wish->all_of.items[i], true, targets);
	for (size_t i = 0; i < wish->types.count && !err; i++)
		err = choose_of_type(lab, wish->types.items[i], false, targets);
	return err;
}

static void take_wished_tags(const struct wish *wish, struct lab_device *target)
{
	strlist_free(&target->tags);
	for (size_t i = 0; i < wish->tags.count; i++)
		xadd(&target->tags, wish->tags.items[i]);
}

int lab_guess(const struct wish *wish, struct lab_device_list *targets)
{
	if (wish->devices.count || wish->all_of.count)
		return fail("only the server knows its devices; add --server or --identity, or use "
			    "--device-type");
	for (size_t i = 0; i < wish->types.count; i++)
		if (add_once(targets, wish->types.items[i], NULL))
			return -EINVAL;
	for (size_t i = 0; i < targets->count; i++) {
		struct lab_device *target = &targets->items[i];

		if (!wish->method && !streq(target->type, "qemu") && !streq(target->type, "kvm"))
			return fail("only the server knows how a %s boots; add --server or "
				    "--identity, or --boot with " METHOD_NAMES,
				    target->type);
		method_guess(wish->method ? wish->method : "qemu", &target->method);
		take_wished_tags(wish, target);
	}
	return 0;
}

/* With as few tags as will do, since a job that names a tag which has gone is refused. */
static bool single_out(const struct lab *lab, const json_t *device, struct lab_device *target)
{
	const char *tag;
	json_t *value;

	strlist_free(&target->tags);
	json_object_foreach(json_object_get(device, "has"), tag, value)
	{
		xadd(&target->tags, tag);
		if (count_fitting(lab, target->type, &target->tags) == 1)
			return true;
		strlist_free(&target->tags);
	}
	json_object_foreach(json_object_get(device, "has"), tag, value) xadd(&target->tags, tag);
	return count_fitting(lab, target->type, &target->tags) == 1;
}

void lab_pin(const struct lab *lab, struct lab_device *target)
{
	const json_t *device = target->device ? find(lab, "hostname", target->device) : NULL;

	target->pinned = device && single_out(lab, device, target);
	if (target->pinned)
		return;
	take_wished_tags(lab->wish, target);
	target->pinned = !target->device && count_fitting(lab, target->type, &target->tags) == 1;
}

static int read_method(const struct lab *lab, const char *device, struct method *method)
{
	auto_free char *escaped = server_escape(device), *text = NULL;
	auto_free char *path = xasprintf("devices/%s/dictionary/?render=true", escaped);
	json_auto_t *configuration = NULL;
	size_t size = 0;
	int err = server_get_text(lab->server, path, &text, &size);

	if (err && err != -ENOENT)
		return err;
	configuration = err ? NULL : tree_from_yaml(text, size, NULL);
	if (!json_is_object(configuration))
		return fail("%s gives no configuration for the device %s; tell the lab's admin",
			    lab->server->account.url, device);
	return method_read(configuration, device, lab->wish->method, method);
}

/* One job must suit whichever device gets it. */
static int read_common_method(const struct lab *lab, struct lab_device *target)
{
	const char *first = NULL;

	for (size_t i = 0; i < json_array_size(lab->devices); i++) {
		const json_t *device = json_array_get(lab->devices, i);
		auto_method struct method other = { 0 };
		int err;

		if (!fits(device, target->type, &target->tags) ||
		    (!target->pinned && !takes_jobs(device)))
			continue;
		err = read_method(lab, name_of(device), first ? &other : &target->method);
		if (err || method_is_qemu(&target->method))
			return err;
		if (first && !method_equal(&target->method, &other))
			return fail("%s and %s are both of the type %s, and boot by different "
				    "commands; use --device, --all-of or --tag",
				    first, name_of(device), target->type);
		first = first ? first : name_of(device);
	}
	return first ? 0 : fail("no device of the type %s is in working order", target->type);
}

int lab_prepare(const struct lab *lab, struct lab_device *target)
{
	if (!target->picked && !find(lab, "hostname", target->device))
		return refuse_unknown(lab, "hostname", target->device);
	lab_pin(lab, target);
	if (!target->picked && !target->pinned)
		return fail("LAVA picks a device by type and tags, and another %s has every tag "
			    "that %s has; ask the lab's admin to give it a tag of its own, or use "
			    "--device-type %s",
			    target->type, target->device, target->type);
	method_free(&target->method);
	return read_common_method(lab, target);
}

int lab_check_health(const struct lab *lab, const struct lab_device *target)
{
	auto_free char *escaped = server_escape(target->device);
	auto_free char *path = xasprintf("devices/%s/", escaped);
	json_auto_t *device = NULL;
	int err = server_get(lab->server, path, &device);

	if (err == -ENOENT || (!err && !takes_jobs(device)))
		warn("the health of %s is %s, so its job waits until the lab has mended it",
		     target->device, err ? "Retired" : tree_text(device, "health"));
	return err == -ENOENT ? 0 : err;
}

void lab_free(struct lab *lab)
{
	json_decref(lab->devices);
	json_decref(lab->tags);
}
