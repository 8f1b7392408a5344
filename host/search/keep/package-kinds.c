/* Each kind hands the kernel to the hooks by which its distribution makes an initramfs and an
 * entry. */
#include "host/search/keep/private.h"
#include "lib/io.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>
#include <time.h>

#define LARGEST_FILE (2 * GIB)
#define SUMMARY "Linux kernel that bootvet has measured"

/* These are for a shell that has the release in $release. */
#define REFUSE_TWIN \
	"if [ -e /boot/vmlinuz-$release ]; then\n" \
	"\techo \"A kernel of the release $release is installed already, and stays.\" >&2\n" \
	"\texit 1\n" \
	"fi\n"
#define REMOVE_INDEXES \
	"rm -f /lib/modules/$release/modules.*\n" \
	"rmdir /lib/modules/$release 2>/dev/null || true\n"

static void free_writer(struct archive *const *archive)
{
	archive_write_free(*archive);
}

static int refuse(struct archive *archive)
{
	const char *reason = archive_error_string(archive);

	return fail("can't write the package: %s", reason ? reason : "an unknown error");
}

static int add_entry(struct archive *archive, const char *name, const char *path)
{
	auto_free char *data = NULL;
	struct archive_entry *entry;
	size_t size = 0;
	int err = is_folder(path) ? 0 : read_file(path, LARGEST_FILE, &data, &size);

	if (err)
		return fail("can't read %s: %s", path, strerror(-err));
	entry = archive_entry_new();
	archive_entry_set_pathname(entry, name);
	archive_entry_set_mode(entry, data ? AE_IFREG | 0644 : AE_IFDIR | 0755);
	archive_entry_set_size(entry, (la_int64_t)size);
	archive_entry_set_mtime(entry, time(NULL), 0);
	err = archive_write_header(archive, entry);
	archive_entry_free(entry);
	return err || (size && archive_write_data(archive, data, size) != (la_ssize_t)size)
		       ? refuse(archive)
		       : 0;
}

static int write_archive(const struct packing *packing, int filter, bool with_folders)
{
	CLEANUP(free_writer) struct archive *archive = archive_write_new();
	auto_strlist struct strlist paths = { 0 };
	int err = list_tree(packing->root, &paths);

	if (archive_write_add_filter(archive, filter) || archive_write_set_format_gnutar(archive) ||
	    archive_write_open_filename(archive, packing->path))
		return refuse(archive);
	for (size_t i = 0; i < paths.count && !err; i++)
		if (with_folders || !is_folder(paths.items[i]))
			err = add_entry(archive, paths.items[i] + strlen(packing->root) + 1,
					paths.items[i]);
	return !err && archive_write_close(archive) ? refuse(archive) : err;
}

/* It holds no folders: unpacking "lib/" would replace the link that most systems have there. */
static int write_tar(const struct packing *packing)
{
	return write_archive(packing, ARCHIVE_FILTER_GZIP, false);
}

static int put_in_root(const struct packing *packing, const char *name, const char *text)
{
	auto_free char *path = xasprintf("%s/%s", packing->root, name);

	if (put_text(path, text))
		return failure();
	if (starts_with(text, "#!") && chmod(path, 0755))
		return fail("can't make %s a program: %s", path, strerror(errno));
	return 0;
}

/* The hooks of kmod and mkinitcpio do the rest for a folder of modules that has "pkgbase". */
static int write_arch(const struct packing *packing)
{
	auto_free char *base = xasprintf("usr/lib/modules/%s/pkgbase", packing->release);
	auto_free char *name = xasprintf("%s\n", packing->name);
	auto_free char *info = xasprintf("pkgname = %s\npkgver = %s-1\npkgdesc = " SUMMARY "\n"
					 "arch = x86_64\nlicense = GPL-2.0-only\n",
					 packing->name, packing->version);

	if (put_in_root(packing, base, name) || put_in_root(packing, ".PKGINFO", info))
		return failure();
	return write_archive(packing, ARCHIVE_FILTER_ZSTD, true);
}

/* The Debian Kernel Handbook, "Kernel hooks". */
static int put_deb_script(const struct packing *packing, const char *name, const char *before,
			  const char *after)
{
	auto_free char *path = xasprintf("DEBIAN/%s", name);
	auto_free char *text =
		xasprintf("#!/bin/sh\nset -e\nrelease=%s\nexport DEB_MAINT_PARAMS=\"$*\"\n%s"
			  "[ ! -d /etc/kernel/%s.d ] ||\n"
			  "\trun-parts --exit-on-error --arg=$release --arg=/boot/vmlinuz-$release "
			  "/etc/kernel/%s.d\n%s",
			  packing->release, before, name, name, after);

	return put_in_root(packing, path, text);
}

static int write_deb(const struct packing *packing)
{
	auto_free char *control = xasprintf(
		"Package: %s\nVersion: %s\nArchitecture: amd64\nMaintainer: root <root@localhost>\n"
		"Section: kernel\nPriority: optional\nDepends: kmod\nDescription: " SUMMARY "\n",
		packing->name, packing->version);

	if (put_in_root(packing, "DEBIAN/control", control) ||
	    put_deb_script(packing, "preinst", "[ \"$1\" != install ] || " REFUSE_TWIN, "") ||
	    put_deb_script(packing, "postinst",
			   "[ \"$1\" = configure ] || exit 0\ndepmod $release\n", "") ||
	    put_deb_script(packing, "prerm", "[ \"$1\" = remove ] || exit 0\n", "") ||
	    put_deb_script(packing, "postrm", "[ \"$1\" = remove ] || exit 0\n", REMOVE_INDEXES))
		return failure();
	return tool_run((const char *[]){ "dpkg-deb", "--root-owner-group", "-Zgzip", "--build",
					  packing->root, packing->path, NULL });
}

/* rpmbuild would strip the modules. A script's $1 is how many of the package there will be. */
static int write_rpm(const struct packing *packing)
{
	auto_free char *spec = xasprintf("%s/kernel.spec", packing->work);
	auto_free char *made = xasprintf("%s/kernel.rpm", packing->work);
	auto_free char *top = xasprintf("--define=_topdir %s", packing->work);
	auto_free char *text = xasprintf(
		"%%global __os_install_post %%{nil}\n%%global debug_package %%{nil}\n"
		"%%global _build_id_links none\n"
		"%%global release_folder /lib/modules/%s\n%%global with_release release=%s\n"
		"Name: %s\nVersion: %s\nRelease: 1\nSummary: " SUMMARY "\nLicense: GPL-2.0-only\n"
		"AutoReqProv: no\n"
		"%%description\n" SUMMARY ".\n"
		"%%install\nmkdir -p %%{buildroot}\ncp -a %%{_topdir}/root/lib %%{buildroot}\n"
		"%%pre\n%%{with_release}\n[ $1 -gt 1 ] || " REFUSE_TWIN
		"%%posttrans\n%%{with_release}\ndepmod $release\n"
		"kernel-install add $release %%{release_folder}/vmlinuz\n"
		"%%preun\n%%{with_release}\n[ $1 -gt 0 ] || kernel-install remove $release\n"
		"%%postun\n%%{with_release}\n[ $1 -eq 0 ] || exit 0\n" REMOVE_INDEXES
		"%%files\n%%defattr(644,root,root,755)\n%%{release_folder}\n",
		packing->release, packing->release, packing->name, packing->version);

	if (put_text(spec, text) ||
	    tool_run((const char *[]){ "rpmbuild", "-bb", "--quiet", "--nodeps", "--target=x86_64",
				       top, "--define=_rpmdir %{_topdir}",
				       "--define=_rpmfilename kernel.rpm", spec, NULL }))
		return failure();
	return copy_file(made, packing->path);
}

const struct package_kind package_kinds[] = {
	{ "deb", "deb", "debian ubuntu", "lib/modules", true, "dpkg -i", write_deb },
	{ "rpm", "rpm", "fedora rhel", "lib/modules", false, "rpm -U", write_rpm },
	{ "arch", "pkg.tar.zst", "arch", "usr/lib/modules", false, "pacman -U", write_arch },
	{ "tar", "tar.gz", NULL, "lib/modules", true, NULL, write_tar },
};
