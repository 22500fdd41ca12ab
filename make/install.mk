# Installing, uninstalling and packaging.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
DESTDIR ?=

TO_PREFIX = $(DESTDIR)$(PREFIX)
TO_LIB = $(DESTDIR)$(LIBDIR)
TO_SHARE = $(DESTDIR)$(PREFIX)/share
# These two are installed if they have been built.
EXTRA_PROGRAMS = $(wildcard $(BUILD)/sheafcheck-mpi $(BUILD)/sheafcheck-verify)

FILL_IN = sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(VERSION)|' \
	-e 's|@LIBDIR@|$(LIBDIR:$(PREFIX)/%=$${prefix}/%)|' \
	-e 's|@SONAME@|$(SONAME)|' -e 's|@LIBS@|$(LIBS)|' \
	-e "s|@LIB_TO_INCLUDE@|$$(realpath -ms --relative-to='$(LIBDIR)' '$(PREFIX)/include')|"

.PHONY: install uninstall deb test-install

all: $(BUILD)/sheafcheck.1 $(BUILD)/sheafcheck.bash

$(BUILD)/cli/manual/write: $(BUILD)/cli/manual/main.o $(BUILD)/api/request/options.o
	$(LINK) -o $@ $^

$(BUILD)/sheafcheck.1: $(BUILD)/cli/manual/write
	$< man >$@

$(BUILD)/sheafcheck.bash: $(BUILD)/cli/manual/write
	$< bash >$@

install: all ## install under PREFIX (default /usr/local); DESTDIR stages it
	install -D -m 755 -t '$(TO_PREFIX)/bin' $(BUILD)/sheafcheck $(EXTRA_PROGRAMS)
	install -D -m 644 -t '$(TO_PREFIX)/include' include/sheafcheck.h include/sheafcheck_mpi.h
	install -D -m 644 -t '$(TO_LIB)' $(BUILD)/libsheafcheck.a $(BUILD)/libsheafcheck.so.$(VERSION)
	ln -sf libsheafcheck.so.$(VERSION) '$(TO_LIB)/$(SONAME)'
	ln -sf $(SONAME) '$(TO_LIB)/libsheafcheck.so'
	$(if $(MODULES),install -D -m 644 -t '$(TO_PREFIX)/lib/sheafcheck' $(MODULES))
	$(if $(NEWER_FOLDER),cp -RP $(NEWER_FOLDER) '$(TO_PREFIX)/lib/sheafcheck')
	$(FILL_IN) packaging/sheafcheck.pc.in | \
		install -D -m 644 /dev/stdin '$(TO_LIB)/pkgconfig/sheafcheck.pc'
	for name in sheafcheck-config.cmake sheafcheck-config-version.cmake; do \
		$(FILL_IN) packaging/$$name.in | \
			install -D -m 644 /dev/stdin '$(TO_LIB)/cmake/sheafcheck/'$$name || exit; \
	done
	install -D -m 644 -t '$(TO_SHARE)/man/man1' $(BUILD)/sheafcheck.1
	install -D -m 644 $(BUILD)/sheafcheck.bash '$(TO_SHARE)/bash-completion/completions/sheafcheck'
	install -D -m 644 -t '$(TO_SHARE)/sheafcheck/schemas' schemas/*.json
	install -D -m 644 -t '$(TO_SHARE)/doc/sheafcheck' LICENSE docs/*.md
	for folder in guides reference images; do \
		install -D -m 644 -t '$(TO_SHARE)/doc/sheafcheck/'$$folder docs/$$folder/* || exit; \
	done
	install -D -m 644 -t '$(TO_SHARE)/doc/sheafcheck/examples' examples/*.c

uninstall: ## remove what `make install` put under PREFIX
	rm -f '$(TO_PREFIX)'/bin/sheafcheck '$(TO_PREFIX)'/bin/sheafcheck-mpi \
		'$(TO_PREFIX)'/bin/sheafcheck-verify '$(TO_PREFIX)'/include/sheafcheck.h \
		'$(TO_PREFIX)'/include/sheafcheck_mpi.h \
		'$(TO_LIB)'/libsheafcheck.* '$(TO_LIB)'/pkgconfig/sheafcheck.pc \
		'$(TO_SHARE)'/man/man1/sheafcheck.1 '$(TO_SHARE)'/bash-completion/completions/sheafcheck
	rm -rf '$(TO_LIB)'/cmake/sheafcheck '$(TO_PREFIX)'/lib/sheafcheck \
		'$(TO_SHARE)'/sheafcheck '$(TO_SHARE)'/doc/sheafcheck

deb: all ## a Debian package in build/deb
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr LIBDIR=/usr/lib EXTRA_PROGRAMS= \
		DESTDIR=$(abspath $(BUILD))/deb/debian/sheafcheck
	packaging/make-deb $(BUILD)/deb $(VERSION)

test-install: all
	$(PYTEST) tests/install

TEST_TARGETS += test-install
