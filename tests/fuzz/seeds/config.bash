# shellcheck shell=bash
# A fragment, a .config, the tree's Kconfig and that of x86.

cat >reasons <<-'EOF'
	# Lowers-Security: no guards
	# first-of: CONFIG_GONE=n CONFIG_NAME="x y"
	CONFIG_DEEP=y
	# CONFIG_CHOSEN is not set
	hidden = Y # remark
	CONFIG_COUNT=0x40
	CONFIG_NAME=text
	CONFIG_FAST=m
	CONFIG_ONE=n
	CONFIG_TESTED=y
	CONFIG_DEPP=y
	<next>CONFIG_MODULES=y
	CONFIG_CHOSEN=y
	CONFIG_CHOOSER=m
	CONFIG_COUNT=8
	CONFIG_NAME="a"
	<next>source "arch/$(SRCARCH)/Kconfig"
	menu "Things"
		visible if EXPERT
	config HIDDEN
		bool 'Hidden \' one' if NAME != "b"
		help
		  config NONE
	endmenu
	if MIDDLE && (COUNT >= 9 || \
	   !MODULES)
	menuconfig DEEP
		tristate "Deep" # remark
	endif
	config MIDDLE
		def_bool y
		depends on FAST = y
	config CHOSEN
		bool "Chosen"
	config CHOOSER
		tristate
		select CHOSEN if MODULES
	<next>config COUNT
		int "Count"
		range 1 COUNT if MODULES
	config NAME
		string
		prompt "Name"
	config FAST
		bool "Fast"
	config TESTED
		bool "Tested"
		depends on $(cc-option,-mx)
	comment "Pick"
	choice
	config ONE
		bool "One"
	config TWO
		bool "Two"
	endchoice
EOF
printf '\xef\xbb\xbfCONFIG_A = "x y"\r\nCONFIG_B=-1\r\n' >untidy
