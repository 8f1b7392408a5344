#include "host/base/base.h"
#include "host/kernel/private.h"

#include <endian.h>

/* An RPM is a lead, a signature and a header. Both of these are 16 bytes, an index and data. */
#define RPM_LEAD_SIZE 96
#define RPM_ROW_SIZE 16
#define RPM_HEADER_MAGIC "\x8e\xad\xe8\x01"
#define MOST_REQUIREMENTS 1024

enum rpm_tag {
	RPM_NAME = 1000,
	RPM_VERSION = 1001,
	RPM_RELEASE = 1002,
	RPM_ARCH = 1022,
	RPM_REQUIRE_NAME = 1049,
};

struct rpm_header {
	struct bytes index, data;
};

static char *control_field(const char *control, const char *name)
{
	auto_free char *lines = xasprintf("\n%s", control), *start = xasprintf("\n%s:", name);
	const char *value = strcasestr(lines, start);

	if (!value)
		return NULL;
	value += strlen(start);
	value += strspn(value, " \t");
	return xasprintf("%.*s", (int)strcspn(value, "\n"), value);
}

static void read_deb(struct bytes file, struct label *label)
{
	auto_free char *control = package_control(file), *depends = NULL;
	auto_strlist struct strlist items = { 0 };

	if (!control)
		return;
	label->name = control_field(control, "Package");
	label->version = control_field(control, "Version");
	depends = control_field(control, "Depends");
	xsplit(&items, depends ? depends : "", ",");
	for (size_t i = 0; i < items.count && i < MOST_REQUIREMENTS; i++) {
		const char *name = items.items[i] + strspn(items.items[i], " ");

		xaddf(&label->requires, "%.*s", (int)strcspn(name, " (|:"), name);
	}
}

static uint64_t big_endian(struct bytes bytes, uint64_t offset)
{
	return be32toh((uint32_t)bytes_number(bytes, offset, 4));
}

static struct rpm_header rpm_header_at(struct bytes file, uint64_t at)
{
	uint64_t index_size = big_endian(file, at + 8) * RPM_ROW_SIZE;

	if (!bytes_have(file, at, RPM_HEADER_MAGIC))
		return (struct rpm_header){ 0 };
	return (struct rpm_header){
		bytes_part(file, at + RPM_ROW_SIZE, index_size),
		bytes_part(file, at + RPM_ROW_SIZE + index_size, big_endian(file, at + 12)),
	};
}

/* A row is a tag, a type, an offset in the data, and a count. */
static void rpm_texts(struct rpm_header header, enum rpm_tag tag, struct strlist *texts)
{
	size_t row = 0;
	uint64_t at;

	while (row < header.index.size && big_endian(header.index, row) != tag)
		row += RPM_ROW_SIZE;
	at = big_endian(header.index, row + 8);
	for (size_t i = 0; i < big_endian(header.index, row + 12) && i < MOST_REQUIREMENTS; i++) {
		auto_free char *text = bytes_text(bytes_from(header.data, at), "");

		if (!text)
			return;
		xadd(texts, text);
		at += strlen(text) + 1;
	}
}

static void read_rpm(struct bytes file, struct label *label)
{
	static const enum rpm_tag tags[] = { RPM_NAME, RPM_VERSION, RPM_RELEASE, RPM_ARCH };
	struct rpm_header header = rpm_header_at(file, RPM_LEAD_SIZE);
	size_t end = RPM_LEAD_SIZE + RPM_ROW_SIZE + header.index.size + header.data.size;
	auto_strlist struct strlist fields = { 0 };

	header = rpm_header_at(file, (end + 7) / 8 * 8);
	for (size_t i = 0; i < ARRAY_SIZE(tags); i++) {
		rpm_texts(header, tags[i], &fields);
		if (fields.count != i + 1)
			return;
	}
	label->name = xstrdup(fields.items[0]);
	label->version = xasprintf("%s-%s.%s", fields.items[1], fields.items[2], fields.items[3]);
	rpm_texts(header, RPM_REQUIRE_NAME, &label->requires);
	/* Fedora's parts ask for each other as "kernel-core-uname-r". */
	for (size_t i = 0; i < label->requires.count; i++) {
		char *suffix = strstr(label->requires.items[i], "-uname-r");

		if (suffix)
			*suffix = '\0';
	}
}

bool label_read(struct bytes file, struct label *label)
{
	enum format format = format_identify(file).format;

	*label = (struct label){ 0 };
	if (format == FORMAT_DEB)
		read_deb(file, label);
	else if (format == FORMAT_RPM)
		read_rpm(file, label);
	return label->name && label->version;
}

void label_free(struct label *label)
{
	free(label->name);
	free(label->version);
	strlist_free(&label->requires);
	*label = (struct label){ 0 };
}
