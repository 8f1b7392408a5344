#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "lib/diskless.h"

static const char *name_of(const json_t *listed)
{
	return tree_text(listed, "hostname");
}

static bool takes_jobs(const json_t *listed)
{
	return streq(tree_text(listed, "health"), "Good") ||
	       streq(tree_text(listed, "health"), "Unknown");
}

/* A device lists its tags by number. From here on it has them as the keys of "has". */
static void name_tags(const struct lab *lab, json_t *listed)
{
	const json_t *numbers = json_object_get(listed, "tags");
	json_t *names = json_object();

	for (size_t i = 0; i < json_array_size(numbers); i++) {
		for (size_t j = 0; j < json_array_size(lab->tags); j++) {
			const json_t *tag = json_array_get(lab->tags, j);

			if (json_equal(json_array_get(numbers, i), json_object_get(tag, "id")))
				json_object_set_new(names, tree_text(tag, "name"), json_true());
		}
	}
	json_object_set_new(listed, "has", names);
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

static bool fits(const json_t *listed, const char *type, const struct strlist *tags)
{
	if (!streq(tree_text(listed, "device_type"), type))
		return false;
	for (size_t i = 0; i < tags->count; i++)
		if (!tree_at(listed, "has", tags->items[i]))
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

static int add_once(struct lab_device_list *devices, const char *type, const char *hostname)
{
	const char *name = hostname ? hostname : type;

	if (!machine_name_is_valid(name))
		return fail("\"%s\" can't name a machine, which takes " MACHINE_NAME_RULE, name);
	for (size_t i = 0; i < devices->count; i++) {
		const struct lab_device *other = &devices->items[i];

		if (streq(other->type, type) && other->picked != !hostname)
			return fail("--device-type %s may pick %s, which is named too; name each "
				    "device of that type, or use --all-of",
				    type, hostname ? hostname : other->hostname);
		if (streq(other->name, name))
			return streq(other->type, type)
				       ? 0
				       : fail("\"%s\" is both a device and a type; name a device "
					      "of that type",
					      name);
	}
	lab_device_add(devices, type, hostname);
	return 0;
}

static int choose_of_type(const struct lab *lab, const char *type, bool all,
			  struct lab_device_list *devices)
{
	size_t working = 0;
	int err = 0;

	if (!find(lab, "device_type", type))
		return refuse_unknown(lab, "device_type", type);
	for (size_t i = 0; i < json_array_size(lab->devices) && !err; i++) {
		const json_t *listed = json_array_get(lab->devices, i);

		if (!fits(listed, type, &lab->choice->tags))
			continue;
		working += takes_jobs(listed);
		if (takes_jobs(listed))
			err = add_once(devices, type, all ? name_of(listed) : NULL);
		else if (all)
			warn("%s is left out: its health is %s", name_of(listed),
			     tree_text(listed, "health"));
	}
	if (!working)
		return fail("no device of the type %s %s; see %s/scheduler/device_type/%s", type,
			    lab->choice->tags.count ? "is in working order and has those tags"
						    : "is in working order",
			    lab->server->account.url, type);
	return err;
}

int lab_choose(const struct lab *lab, struct lab_device_list *devices)
{
	const struct device_choice *choice = lab->choice;
	int err = 0;

	for (size_t i = 0; i < choice->devices.count && !err; i++) {
		const char *name = choice->devices.items[i];
		const json_t *listed = find(lab, "hostname", name);

		err = listed ? add_once(devices, tree_text(listed, "device_type"), name)
			     : refuse_unknown(lab, "hostname", name);
	}
	for (size_t i = 0; i < choice->all_of.count && !err; i++)
		err = choose_of_type(lab, choice->all_of.items[i], true, devices);
	for (size_t i = 0; i < choice->types.count && !err; i++)
		err = choose_of_type(lab, choice->types.items[i], false, devices);
	return err;
}

static void take_chosen_tags(const struct device_choice *choice, struct lab_device *device)
{
	strlist_free(&device->tags);
	for (size_t i = 0; i < choice->tags.count; i++)
		xadd(&device->tags, choice->tags.items[i]);
}

int lab_guess(const struct device_choice *choice, struct lab_device_list *devices)
{
	if (choice->devices.count || choice->all_of.count)
		return fail("only the server knows its devices; add --server or --identity, or use "
			    "--device-type");
	for (size_t i = 0; i < choice->types.count; i++)
		if (add_once(devices, choice->types.items[i], NULL))
			return -EINVAL;
	for (size_t i = 0; i < devices->count; i++) {
		struct lab_device *device = &devices->items[i];

		if (!choice->method && !streq(device->type, "qemu") && !streq(device->type, "kvm"))
			return fail("only the server knows how a %s boots; add --server or "
				    "--identity, or --boot with " METHOD_NAMES,
				    device->type);
		method_guess(choice->method ? choice->method : "qemu", &device->method);
		take_chosen_tags(choice, device);
	}
	return 0;
}

/* With as few tags as will do, since a job that names a tag which has gone is refused. */
static bool single_out(const struct lab *lab, const json_t *listed, struct lab_device *device)
{
	const char *tag;
	json_t *value;

	strlist_free(&device->tags);
	json_object_foreach(json_object_get(listed, "has"), tag, value)
	{
		xadd(&device->tags, tag);
		if (count_fitting(lab, device->type, &device->tags) == 1)
			return true;
		strlist_free(&device->tags);
	}
	json_object_foreach(json_object_get(listed, "has"), tag, value) xadd(&device->tags, tag);
	return count_fitting(lab, device->type, &device->tags) == 1;
}

void lab_pin(const struct lab *lab, struct lab_device *device)
{
	const json_t *listed = device->hostname ? find(lab, "hostname", device->hostname) : NULL;

	device->pinned = listed && single_out(lab, listed, device);
	if (device->pinned)
		return;
	take_chosen_tags(lab->choice, device);
	device->pinned = !device->hostname && count_fitting(lab, device->type, &device->tags) == 1;
}

static int read_method(const struct lab *lab, const char *hostname, struct method *method)
{
	auto_free char *escaped = server_escape(hostname), *text = NULL;
	auto_free char *path = xasprintf("devices/%s/dictionary/?render=true", escaped);
	json_auto_t *configuration = NULL;
	size_t size = 0;
	int err = server_get_text(lab->server, path, &text, &size);

	if (err && err != -ENOENT)
		return err;
	configuration = err ? NULL : tree_from_yaml(text, size, NULL);
	if (!json_is_object(configuration))
		return fail("%s gives no configuration for the device %s; tell the lab's admin",
			    lab->server->account.url, hostname);
	return method_read(configuration, hostname, lab->choice->method, method);
}

/* One job must suit whichever device gets it. */
static int read_common_method(const struct lab *lab, struct lab_device *device)
{
	const char *first = NULL;

	for (size_t i = 0; i < json_array_size(lab->devices); i++) {
		const json_t *listed = json_array_get(lab->devices, i);
		auto_method struct method other = { 0 };
		int err;

		if (!fits(listed, device->type, &device->tags) ||
		    (!device->pinned && !takes_jobs(listed)))
			continue;
		err = read_method(lab, name_of(listed), first ? &other : &device->method);
		if (err || method_is_qemu(&device->method))
			return err;
		if (first && !method_equal(&device->method, &other))
			return fail("%s and %s are both of the type %s, and boot by different "
				    "commands; use --device, --all-of or --tag",
				    first, name_of(listed), device->type);
		first = first ? first : name_of(listed);
	}
	return first ? 0 : fail("no device of the type %s is in working order", device->type);
}

int lab_prepare(const struct lab *lab, struct lab_device *device)
{
	if (!device->picked && !find(lab, "hostname", device->hostname))
		return refuse_unknown(lab, "hostname", device->hostname);
	lab_pin(lab, device);
	if (!device->picked && !device->pinned)
		return fail("LAVA picks a device by type and tags, and another %s has every tag "
			    "that %s has; ask the lab's admin to give it a tag of its own, or use "
			    "--device-type %s",
			    device->type, device->hostname, device->type);
	method_free(&device->method);
	return read_common_method(lab, device);
}

int lab_check_health(const struct lab *lab, const struct lab_device *device)
{
	auto_free char *escaped = server_escape(device->hostname);
	auto_free char *path = xasprintf("devices/%s/", escaped);
	json_auto_t *listed = NULL;
	int err = server_get(lab->server, path, &listed);

	if (err == -ENOENT || (!err && !takes_jobs(listed)))
		warn("the health of %s is %s, so its job waits until the lab has mended it",
		     device->hostname, err ? "Retired" : tree_text(listed, "health"));
	return err == -ENOENT ? 0 : err;
}

void lab_free(struct lab *lab)
{
	json_decref(lab->devices);
	json_decref(lab->tags);
}
