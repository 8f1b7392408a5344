#include "host/base/base.h"
#include "host/build/build.h"
#include "host/profile/private.h"

static unsigned long version_of(const char *program)
{
	static const char lead[] = "LLVM version ";
	auto_free char *output = NULL;
	const char *at;

	if (tool_ask((const char *[]){ program, "--version", NULL }, &output))
		return 0;
	at = strstr(output, lead);
	return at ? strtoul(at + strlen(lead), NULL, 10) : 0;
}

char *llvm_tool(const char *name)
{
	auto_strlist struct strlist paths = { 0 };
	unsigned long newest = version_of(name);
	char *best = xstrdup(name);

	toolchain_list_releases(name, &paths);
	for (size_t i = 0; i < paths.count; i++) {
		unsigned long version = version_of(paths.items[i]);

		if (version <= newest)
			continue;
		newest = version;
		free(best);
		best = xstrdup(paths.items[i]);
	}
	if (newest >= LLVM_FOR_PROFILES)
		return best;
	free(best);
	say_error("this needs %s of LLVM %d or later; install the package llvm-%d", name,
		  LLVM_FOR_PROFILES, LLVM_FOR_PROFILES);
	return NULL;
}
