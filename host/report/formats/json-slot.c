/* Records in JSON: those of a slot, and that of a build. */
#include "host/report/formats/private.h"
#include "lib/record.h"

/* The lists name a record's fields, with spaces between. An absent field is null. */
struct layout {
	const char *type, *key;
	const char *texts, *numbers;
};

static const struct layout cpu_layout = { "cpu", "cpu",
					  "model vendor microcode hypervisor accounting machine",
					  "family model_id stepping cpus level memory_kib" };
static const struct layout idle_layout = { "idle", "idle",
					   "driver governor table deepest_hint verdict", "" };
static const struct layout conditions_layout = { "conditions", "conditions",
						 "cpufreq governor epp turbo supply clocksource",
						 "pl1_watts pl2_watts" };
static const struct layout state_layout = { "idle_state", "states", "name hint", "share" };
static const struct layout build_layout = { "build", "build",
					    "compiler flags march revision config",
					    "text image modules" };
static const struct layout list_layouts[] = {
	{ "mitigation", "mitigations", "name state", "" },
	{ "tune", "tunes", "key wanted actual", "" },
	{ "finding", "findings", "id severity step message", "" },
};

static void put_field(struct stream *stream, const char *key, const char *record, const char *field)
{
	char value[RECORD_MAX];

	stream_text(stream, key, record ? record_get(record, field, value, sizeof(value)) : NULL);
}

static void put_number(struct stream *stream, const char *key, const char *record,
		       const char *field)
{
	double value = NAN;

	if (record)
		record_get_double(record, field, &value);
	stream_number(stream, key, value);
}

static void put_each(struct stream *stream, const char *record, const char *fields,
		     void (*put)(struct stream *, const char *, const char *, const char *))
{
	while (*fields) {
		int length = (int)strcspn(fields, " ");
		char key[32];

		snprintf(key, sizeof(key), "%.*s", length, fields);
		put(stream, key, record, key);
		fields += length + (fields[length] == ' ');
	}
}

static void put_fields(struct stream *stream, const char *record, const struct layout *layout)
{
	put_each(stream, record, layout->texts, put_field);
	put_each(stream, record, layout->numbers, put_number);
}

static void put_list(struct stream *stream, const struct slot_outcome *slot,
		     const struct layout *layout)
{
	stream_open(stream, layout->key, '[');
	for (size_t i = 0; i < slot->detail_count; i++) {
		if (!record_is(slot->details[i], layout->type))
			continue;
		stream_open_flat(stream, NULL, '{');
		put_fields(stream, slot->details[i], layout);
		stream_close(stream, '}');
	}
	stream_close(stream, ']');
}

static void put_texts(struct stream *stream, const char *key, const struct slot_outcome *slot,
		      const char *type)
{
	stream_open(stream, key, '[');
	for (size_t i = 0; i < slot->detail_count; i++)
		if (record_is(slot->details[i], type))
			put_field(stream, NULL, slot->details[i], "text");
	stream_close(stream, ']');
}

static void put_cpu(struct stream *stream, const char *record)
{
	auto_free char *features = field_of(record, "features"),
		       *hybrid = field_of(record, "hybrid");
	char *rest = features;

	if (!record) {
		stream_text(stream, cpu_layout.key, NULL);
		return;
	}
	stream_open_flat(stream, cpu_layout.key, '{');
	put_fields(stream, record, &cpu_layout);
	if (hybrid)
		stream_bool(stream, "hybrid", !streq(hybrid, "0"));
	else
		stream_text(stream, "hybrid", NULL);
	stream_open(stream, "features", '[');
	while (rest && *rest)
		stream_text(stream, NULL, strsep(&rest, " ,"));
	stream_close(stream, ']');
	stream_close(stream, '}');
}

static void put_idle(struct stream *stream, const struct slot_outcome *slot)
{
	if (!slot->idle) {
		stream_text(stream, idle_layout.key, NULL);
		return;
	}
	stream_open(stream, idle_layout.key, '{');
	put_fields(stream, slot->idle, &idle_layout);
	put_list(stream, slot, &state_layout);
	stream_close(stream, '}');
}

static void put_steps(struct stream *stream, const struct slot_outcome *slot)
{
	stream_open(stream, "steps", '[');
	for (size_t i = 0; i < slot->step_count; i++) {
		stream_open_flat(stream, NULL, '{');
		stream_text(stream, "name", slot->steps[i].name);
		stream_text(stream, "result", slot->steps[i].result);
		stream_text(stream, "reason", slot->steps[i].reason);
		stream_number(stream, "seconds", slot->steps[i].seconds);
		stream_close(stream, '}');
	}
	stream_close(stream, ']');
}

static void put_object(struct stream *stream, const char *record, const struct layout *layout)
{
	if (!record) {
		stream_text(stream, layout->key, NULL);
		return;
	}
	stream_open(stream, layout->key, '{');
	put_fields(stream, record, layout);
	stream_close(stream, '}');
}

void json_build(struct stream *stream, const char *record)
{
	put_object(stream, record, &build_layout);
}

void json_slot(struct stream *stream, const struct report *report, const struct outcome *outcome,
	       const struct slot_outcome *slot)
{
	stream_open(stream, NULL, '{');
	stream_text(stream, "sweep", outcome->label);
	stream_text(stream, "machine_name", report->fleet.machines[outcome->host].name);
	stream_number(stream, "slot", slot->slot->number ? (double)slot->slot->number : NAN);
	stream_text(stream, "variant", slot->variant);
	stream_text(stream, "status", slot_status_name(slot->slot->status));
	stream_text(stream, "reason", slot->slot->reason);
	stream_text(stream, "excluded", slot->excluded);
	put_field(stream, "release", slot->begin, "release");
	put_field(stream, "cmdline", slot->begin, "cmdline");
	put_number(stream, "taint", slot->taint, "value");
	put_field(stream, "taint_flags", slot->taint, "flags");
	put_texts(stream, "kernel_log", slot, "klog");
	put_texts(stream, "notes", slot, "note");
	put_steps(stream, slot);
	put_cpu(stream, slot->cpu);
	put_object(stream, find_record(&slot->slot->records, conditions_layout.type),
		   &conditions_layout);
	put_idle(stream, slot);
	for (size_t i = 0; i < ARRAY_SIZE(list_layouts); i++)
		put_list(stream, slot, &list_layouts[i]);
	stream_close(stream, '}');
}
