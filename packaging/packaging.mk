# make install        into $(DESTDIR)$(PREFIX)
# make uninstall      takes that out again
# make deb            leaves a Debian package in build/
# make arch, make rpm leave a package for Arch or Fedora in build/arch or build/rpm
# make test-package   tries the Debian package in a minimal system, and an offline build

PREFIX ?= /usr/local
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions

.PHONY: install uninstall deb arch rpm test-package

$(B)/man/.done: $(B)/bootvet $(wildcard docs/*.md) $(addprefix packaging/,manual.sh tables.awk bootvet.md)
	@tools/packages.sh check manual
	@echo "  MANUAL  $(@D)"
	@packaging/manual.sh $(B)/bootvet $(@D)
	@touch $@

TEST_PROGRAMS += $(B)/man/.done

install: all $(B)/man/.done
	@packaging/uninstall.sh "$(DESTDIR)" "$(PREFIX)"
	@packaging/install.sh $(B) "$(DESTDIR)" "$(PREFIX)" "$(ZSH_COMPLETIONS)" \
		$(patsubst $(B)/%,%,$(sort $(filter-out $(B)/bootvet,$(PROGRAMS) $(PARTS))))

uninstall:
	@packaging/uninstall.sh "$(DESTDIR)" "$(PREFIX)"

deb:
	@tools/packages.sh install build manual deb
	@packaging/deb.sh $(B) $(VERSION)

arch rpm:
	@tools/packages.sh install build manual $@
	@packaging/native.sh $@ $(B) $(VERSION) $(PACKAGE_OPTIONS)

test-package:
	@tools/packages.sh install test test-package roots
	@$(MAKE) --no-print-directory deb
	@BUILD=$(abspath $(B)) bats tests/package/debian.bats
