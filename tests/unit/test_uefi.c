/* Boot entries and keys. libefivar takes each test's own folder for the firmware. */
#include "host/medium/machine/private.h"
#include "lib/io.h"
#include "tests/unit/workspace.h"
#include "walkers/efi/sha256.c" // NOLINT(bugprone-suspicious-include): it is no part of the command

#include <openssl/sha.h>

#define PARTITION "03020100-0504-0706-0809-0a0b0c0d0e0f"
#define DB "db-d719b2cb-3d3a-4596-a3bc-dad00e67656f"
#define DBX "dbx-d719b2cb-3d3a-4596-a3bc-dad00e67656f"

static void put_whole(const char *name, const void *value, size_t size)
{
	auto_free char *bytes = xcalloc(4 + size, 1);

	bytes[0] = 7;
	memcpy(bytes + 4, value, size);
	assert_int_equal(put_file(name, bytes, 4 + size), 0);
}

static void put_variable(const char *name, const void *value, size_t size)
{
	auto_free char *whole = xasprintf(GLOBAL_VARIABLE("%s"), name);

	put_whole(whole, value, size);
}

static size_t put_wide(uint8_t *to, const char *text)
{
	for (size_t i = 0; text[i]; i++)
		to[2 * i] = (uint8_t)text[i];
	return 2 * (strlen(text) + 1);
}

/* With no file, it is an entry for a whole device. */
static void put_option(const char *name, bool active, const char *description, const char *file)
{
	uint8_t bytes[400] = { active };
	const size_t start = 6 + put_wide(bytes + 6, description);
	size_t at = start;

	if (file) {
		memcpy(bytes + at, (uint8_t[]){ 4, 1, 42, 0 }, 4);
		for (uint8_t i = 0; i < 16; i++)
			bytes[at + 24 + i] = i;
		bytes[at + 40] = bytes[at + 41] = 2;
		at += 42;
		bytes[at] = bytes[at + 1] = 4;
		bytes[at + 2] = (uint8_t)(4 + put_wide(bytes + at + 4, file));
		at += bytes[at + 2];
	}
	memcpy(bytes + at, (uint8_t[]){ 0x7f, 0xff, 4, 0 }, 4);
	bytes[4] = (uint8_t)(at + 4 - start);
	put_variable(name, bytes, at + 4);
}

static bool exists(const char *partition, const char *file)
{
	assert_string_equal(partition, PARTITION);
	return !strstr(file, "gone");
}

static char *rival_with_first(uint16_t first)
{
	put_variable("BootOrder", (uint16_t[]){ first, 0xa, 1 }, 6);
	return boot_order_rival(exists);
}

static void another_system_first_in_the_boot_order_is_seen(void **state)
{
	auto_free char *windows = NULL;

	(void)state;
	put_variable("BootCurrent", (uint16_t[]){ 0xa }, 2);
	put_option("Boot000A", true, "debian", "\\EFI\\debian\\shimx64.efi");
	put_option("Boot0001", true, "Windows", "\\EFI\\Microsoft\\Boot\\bootmgfw.efi");
	put_option("Boot0002", false, "Inactive", "\\EFI\\other\\a.efi");
	put_option("Boot0003", true, "USB", NULL);
	put_option("Boot0004", true, "Removed", "\\EFI\\gone\\a.efi");
	put_option("Boot0005", true, "Debian", "\\EFI\\DEBIAN\\GRUBX64.EFI");
	put_variable("Boot0006", "\1\0\0\0\377\377cut", 9);
	windows = rival_with_first(1);
	assert_string_equal(windows, "Windows");
	for (uint16_t harmless = 2; harmless <= 0xa; harmless++)
		assert_null(rival_with_first(harmless));
}

static void only_an_entry_of_that_very_name_is_bootvets(void **state)
{
	uint16_t number = 0, order[2];

	(void)state;
	put_option("Boot0100", true, "bootvet 2", "\\bootvet\\walk.efi");
	put_variable("BootOrder", (uint16_t[]){ 0x101, 0xbeef, 1 }, 6);
	assert_false(boot_option_find(WALK_OPTION, &number));
	assert_int_equal(boot_order_free_number(), 0x102);
	put_option("BootBEEF", true, "bootvet", "\\bootvet\\walk.efi");
	/* Which also shows that what follows writes to no real firmware. */
	assert_true(boot_option_find(WALK_OPTION, &number));
	assert_int_equal(number, 0xbeef);
	assert_int_equal(boot_order_forget(number), 0);
	/* A plain file keeps its length. */
	assert_int_equal(truncate(GLOBAL_VARIABLE("BootOrder"), 8), 0);
	assert_int_equal(firmware_read(GLOBAL_VARIABLE("BootOrder"), order, sizeof(order)), 0);
	assert_memory_equal(order, ((uint16_t[]){ 0x101, 1 }), sizeof(order));
}

static void run(const char *line)
{
	auto_strlist struct strlist argv = { 0 };

	xsplit(&argv, line, " ");
	assert_int_equal(tool_run((const char *const *)argv.items), 0);
}

#define NEW_KEY "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "

static void enrol(const char *variable, const char *path)
{
	auto_free char *certificate = NULL;
	uint32_t list[512] = { 0 };
	size_t size = 0;

	assert_int_equal(read_file(path, KIB, &certificate, &size), 0);
	list[6] = 16 + (uint32_t)size;
	list[4] = 28 + list[6];
	memcpy(list + 11, certificate, size);
	put_whole(variable, list, list[4]);
}

/* With no objection, the key is taken. */
static void assert_key(const char *key, const char *certificate, const char *objection)
{
	CLEANUP(signer_free) struct signer signer = { 0 };
	auto_free char *why = signer_find(
		&(struct machine_options){ .key = key, .certificate = certificate }, &signer);

	assert_int_equal(!signer.key, !!objection);
	if (objection)
		workspace_assert_holds(why, objection);
}

static void a_key_is_taken_only_if_the_firmware_trusts_it(void **state)
{
	auto_free char *sbsign = find_program("sbsign");

	(void)state;
	if (!sbsign)
		skip();
	run(NEW_KEY "-subj /CN=mine -keyout mine.key -outform der -out mine.der");
	run(NEW_KEY "-subj /CN=mine -keyout twin.key -out twin.pem");
	run(NEW_KEY
	    "-subj /CN=child -keyout child.key -out child.pem -CA mine.der -CAkey mine.key");
	assert_key("mine.key", "mine.der", "is not enrolled");
	enrol(DB, "mine.der");
	assert_key("mine.key", "mine.der", NULL);
	assert_key("child.key", "child.pem", NULL);
	assert_key("twin.key", "twin.pem", "is not enrolled");
	assert_key("none.key", "mine.der", "none.key can't be read");
	assert_key("mine.key", "mine.key", "is not a certificate");
	put_whole(SHIM_VARIABLE("MokNew"), "x", 1);
	assert_key("twin.key", "twin.pem", "a request of mokutil waits");
	enrol(DBX, "mine.der");
	assert_key("child.key", "child.pem", "has been revoked");
}

static void the_walkers_digests_are_those_of_openssl(void **state)
{
	uint8_t data[300], ours[DIGEST_SIZE], theirs[DIGEST_SIZE];

	(void)state;
	for (size_t size = 0; size < sizeof(data); size++) {
		data[size] = (uint8_t)(size * 131 + 7);
		sha256(data, size, ours);
		assert_memory_equal(ours, SHA256(data, size, theirs), DIGEST_SIZE);
	}
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		workspace_test(another_system_first_in_the_boot_order_is_seen),
		workspace_test(only_an_entry_of_that_very_name_is_bootvets),
		workspace_test(a_key_is_taken_only_if_the_firmware_trusts_it),
		cmocka_unit_test(the_walkers_digests_are_those_of_openssl),
	};

	/* The library reads this as it is loaded. */
	if (argc == 1) {
		setenv("EFIVARFS_PATH", "./", 1);
		return execl("/proc/self/exe", argv[0], "again", NULL);
	}
	return cmocka_run_group_tests(tests, NULL, NULL);
}
