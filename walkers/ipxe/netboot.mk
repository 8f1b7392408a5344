# The programs of a netboot folder. They are static, so they run on any x86-64 web server.

CGI_OBJECTS := $(patsubst %.c,$(B)/target/%.o,$(call sources,walkers/ipxe/cgi))
NETBOOT_PARTS := $(B)/next.cgi $(B)/serve-one
PROGRAMS += $(NETBOOT_PARTS)
PARTS += $(NETBOOT_PARTS)

$(B)/next.cgi: $(CGI_OBJECTS) $(TARGET_LIB_OBJECTS)
$(B)/serve-one: $(B)/target/walkers/ipxe/serve-one.o $(TARGET_LIB_OBJECTS)
$(NETBOOT_PARTS):
	@echo "  LINK    $@"
	@$(MUSL_CC) $(TARGET_LDFLAGS) -o $@ $^

.PHONY: test-netboot
test-netboot: all
	@BUILD=$(B) tests/run.sh tests/netboot/*.bats
