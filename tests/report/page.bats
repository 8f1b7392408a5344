#!/usr/bin/env bats
# The HTML report in headless Chromium: "make test-report-page". Leaves screenshots in build/page/.
load ../common
load common

setup_file() {
	mkdir -p "$BUILD/page"
	rich_log >"$BATS_FILE_TMPDIR/log"
	bootvet report "$BATS_FILE_TMPDIR/log" --format html >"$BUILD/page/report.html" || [ $? -eq 1 ]
}

browse() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update --hide-scrollbars
		--allow-file-access-from-files --user-data-dir="$PWD/profile")
	[ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)
	chromium "${flags[@]}" "$@" 2>/dev/null
}

# look WIDTH light|dark BACKGROUND: in a frame, since a window can't be as narrow as a phone.
look() {
	local scheme=--blink-settings=preferredColorScheme=1
	[ "$2" = light ] || scheme=--blink-settings=preferredColorScheme=0
	cat >frame.html <<-END
		<body style="margin:0">
		<iframe src="file://$BUILD/page/report.html" style="border:0;width:$1px;height:9000px"
		onload="const page = contentDocument, all = selector => [...page.querySelectorAll(selector)];
		const drawn = all('details[open] circle').filter(point => point.getBBox().width > 0);
		const outside = drawn.filter(point => point.getBoundingClientRect().right > $1);
		const tall = all('details[open] .rows svg').filter(row => row.clientHeight > 100);
		document.title = ['width', page.documentElement.scrollWidth, 'drawn', drawn.length > 200,
			'outside', outside.length, 'tall', tall.length, 'images', page.images.length,
			contentWindow.getComputedStyle(page.body).backgroundColor].join(' ')"></iframe>
	END
	same "<title>width $1 drawn true outside 0 tall 0 images 0 $3</title>" \
		"$(browse $scheme --dump-dom "file://$PWD/frame.html" | grep -o '<title>.*</title>')"
	browse $scheme --window-size="$1,9000" --screenshot="$BUILD/page/$2-$1.png" "file://$PWD/frame.html"
}

@test "a flame graph's boxes lie below their callers, and inside them" {
	printf '%s\n' '[sweep]' 'loads = open' '[variant generic]' "kernel = $(generic_kernel)/bzImage" \
		'[variant v3]' "kernel = $(v3_kernel)/bzImage" >s.ini
	bootvet run s.ini -o run --measure count
	bootvet report run --format html >"$BUILD/page/flames.html"
	cat >frame.html <<-END
		<body style="margin:0">
		<iframe src="file://$BUILD/page/flames.html" style="border:0;width:1200px;height:900px"
		onload="const graph = [...contentDocument.querySelectorAll('.flames')].pop();
		graph.parentNode.open = true;
		graph.scrollIntoView();
		const place = box => box.firstChild.getBoundingClientRect(), boxes = [...graph.querySelectorAll('.flames > div div')];
		const astray = boxes.filter(box => Math.abs(place(box).top - place(box.parentNode).bottom) > 1 ||
			place(box).right > place(box.parentNode).right + 1);
		document.title = ['drawn', boxes.length > 40, 'astray', astray.length].join(' ')"></iframe>
	END
	same '<title>drawn true astray 0</title>' \
		"$(browse --dump-dom "file://$PWD/frame.html" | grep -o '<title>.*</title>')"
	browse --window-size=1200,900 --screenshot="$BUILD/page/flames.png" "file://$PWD/frame.html"
}

@test "wide and light" { look 1200 light "rgb(255, 255, 255)"; }
@test "wide and dark" { look 1200 dark "rgb(20, 23, 27)"; }
@test "narrow and light" { look 375 light "rgb(255, 255, 255)"; }
@test "narrow and dark" { look 375 dark "rgb(20, 23, 27)"; }
