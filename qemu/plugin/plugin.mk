# The counting plugin. QEMU loads it, and gives it the functions that api.h declares.

PROGRAMS += $(B)/count.so

$(B)/count.so: $(wildcard qemu/plugin/*.[ch]) lib/count.h | prerequisites
	@mkdir -p $(@D)
	@echo "  PLUGIN  $@"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) -O2 -flto -fPIC -fvisibility=hidden -shared -s \
		$(filter -Wl%,$(LDFLAGS)) -o $@ $(filter %.c,$^)

.PHONY: test-count

test-count:
	@$(MAKE) --no-print-directory test TESTS=tests/count/planted.bats
