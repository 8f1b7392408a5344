#include "probes/devices/devices.h"

void devices_judge(struct probe_context *context, const struct strlist *home,
		   const struct strlist *present)
{
	struct device_names lost = { 0 }, foreign = { 0 }, absent = { 0 };
	struct record record;
	size_t driven = 0;

	for (size_t i = 0; i < home->count; i++) {
		const char *device = home->items[i];
		enum device_state state;

		if (!record_is(device, "device"))
			continue;
		state = device_state(device, present);
		if (state == DEVICE_DRIVEN)
			driven++;
		else if (record_has(device, "out_of_tree", "1"))
			device_names_add(&foreign, device);
		/* Nobody unplugs a laptop's keyboard: its port is missing with i8042. */
		else if (state == DEVICE_DRIVERLESS || record_has(device, "bus", "serio"))
			device_names_add(&lost, device);
		else
			device_names_add(&absent, device);
	}
	record_start(&record, "devices");
	record_add_u64(&record, "driven", driven);
	record_add_u64(&record, "driverless", lost.count + foreign.count);
	record_add_u64(&record, "absent", absent.count);
	context->emit(context, &record);
	if (lost.count)
		probe_finding(context, SEVERITY_FAIL, "driver-lost",
			      "These devices have a driver at home, and none under this kernel: "
			      "%s. Build their drivers, or name those that you don't need in "
			      "home.without.",
			      device_names_end(&lost));
	if (foreign.count)
		probe_finding(context, SEVERITY_WARN, "driver-out-of-tree",
			      "At home, a driver from outside Linux's tree serves %s. Build it for "
			      "this kernel, and install it among the variant's modules.",
			      device_names_end(&foreign));
	if (absent.count)
		probe_finding(context, SEVERITY_NOTE, "device-absent",
			      "These devices of home's did not show up: %s. They are unplugged, or "
			      "this kernel lacks the driver that finds them.",
			      device_names_end(&absent));
}
