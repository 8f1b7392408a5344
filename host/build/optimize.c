/* The keys "optimize" and "lto". */
#include "host/build/private.h"

/* Linux 6.0 dropped the symbol for -O3, and some patch sets bring it back. */
static int prepare_level(struct build *build, const char *level)
{
	static const char third[] = "CONFIG_CC_OPTIMIZE_FOR_PERFORMANCE_O3";

	if (streq(level, "3") && build_has_symbol(build, third)) {
		build_add_option(build, "%s=y", third);
		return 0;
	}
	build_add_option(build, "CONFIG_CC_OPTIMIZE_FOR_%s=y",
			 streq(level, "s") ? "SIZE" : "PERFORMANCE");
	if (streq(level, "3")) {
		build_add_cflag(build, "-O3");
		build_add_rustflag(build, "-Copt-level=3");
	}
	return 0;
}

static int choose_lto(struct build *build, const char *mode)
{
	if (streq(mode, "none") || build->toolchain.clang)
		return 0;
	return build_fail(build, "the kernel has LTO only with Clang; write \"compiler = clang\"");
}

static int prepare_lto(struct build *build, const char *mode)
{
	if (!streq(mode, "none"))
		build_add_option(build, "CONFIG_LTO_CLANG_%s=y",
				 streq(mode, "thin") ? "THIN" : "FULL");
	else if (build_has_symbol(build, "CONFIG_LTO_NONE"))
		build_add_option(build, "CONFIG_LTO_NONE=y");
	return 0;
}

static const struct ingredient optimize = { .key = "optimize", .prepare = prepare_level };
static const struct ingredient lto = { .key = "lto", .choose = choose_lto, .prepare = prepare_lto };
INGREDIENT_REGISTER(optimize);
INGREDIENT_REGISTER(lto);
