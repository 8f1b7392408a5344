#include "lib/number.h"
#include "probes/payload/payload.h"

#define KEY_BYTES 160

const char *payload_key(const struct probe_context *context, const char *key, const char *fallback)
{
	char name[KEY_BYTES];

	snprintf(name, sizeof(name), "load.%s.%s", context->step, key);
	return probe_setting(context, name, fallback);
}

uint64_t payload_key_number(const struct probe_context *context, const char *key, uint64_t fallback)
{
	parse_u64(payload_key(context, key, ""), &fallback);
	return fallback;
}

const char *payload_key_after(const struct probe_context *context,
			      const struct plan_setting *setting, const char *prefix)
{
	char start[KEY_BYTES];

	snprintf(start, sizeof(start), "load.%s.%s", context->step, prefix);
	return starts_with(setting->key, start) ? setting->key + strlen(start) : NULL;
}
