/* For unit tests that need files: cmocka, and a folder that each test works in. */
#pragma once

#include "host/base/base.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka has a macro of this name too. */
#undef fail
#include <cmocka.h>

int workspace_enter(void **state);
int workspace_leave(void **state);
#define workspace_test(test) cmocka_unit_test_setup_teardown(test, workspace_enter, workspace_leave)

/* What was written to stderr since the last call. Valid until the next. */
const char *workspace_messages(void);
void workspace_write(const char *path, const char *text);

void workspace_assert_holds(const char *text, const char *part);
