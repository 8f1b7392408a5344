/*
 * usage: name-partitions SWEEP ID
 *
 * Does to the partitions that a sweep file names what "bootvet install" does, and nothing else.
 * Tests run it inside a virtual machine.
 */
#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "lib/number.h"

int main(int argc, char **argv)
{
	CLEANUP(sweep_free) struct sweep sweep = { 0 };
	CLEANUP(payloads_free) struct payloads payloads = { 0 };
	auto_temporary char *scratch = temporary_create();
	uint64_t id = 0;

	if (argc != 3 || parse_u64(argv[2], &id) || !scratch || sweep_read(argv[1], &sweep) ||
	    payloads_gather(&payloads, &sweep, scratch) ||
	    payloads_choose_home(&payloads, &sweep,
				 &(struct target){ .place = TARGET_THIS_MACHINE }) ||
	    payloads_write_named(&payloads, &sweep, id))
		return 2;
	puts(payloads.in_archives ? "in the archives" : "on a partition");
	return 0;
}
