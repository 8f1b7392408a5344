# "make rpm" puts this beside its sources, in build/rpm, and runs rpmbuild.

# What goes into an image stays as it was built.
%global debug_package %{nil}
%global __os_install_post %{nil}

Name:           bootvet
Version:        @VERSION@
Release:        1%{?dist}
Summary:        Unattended boot tests and comparisons of x86-64 kernels
# The command is MIT. The programs that go into an image hold busybox and libkmod.
License:        MIT AND GPL-2.0-only AND LGPL-2.1-or-later
ExclusiveArch:  x86_64
Source0:        bootvet.tar.gz
Source1:        @kmod@
Source2:        @busybox@
BuildRequires:  make @BUILD@
Requires:       @RUN@
Suggests:       ntfsprogs sbsigntools

%description
bootvet boots a list of kernels one after another, on this machine, under QEMU
or in a lab. It tells whether each runs on the CPU, whether the CPU reaches its
deep idle states under it, and which one is faster.

%prep
%setup -q -n bootvet

%build
%make_build SOURCES=%{_sourcedir} all build/man/.done

%install
%make_install SOURCES=%{_sourcedir} PREFIX=%{_prefix}
rm %{buildroot}%{_datadir}/bootvet/installed

%files
%license LICENSE
%{_bindir}/bootvet
%{_prefix}/lib/bootvet
%{_datadir}/bootvet
%{_datadir}/bash-completion/completions/bootvet
%{_datadir}/zsh/site-functions/_bootvet
%doc %{_datadir}/doc/bootvet
%{_mandir}/man*/bootvet*
