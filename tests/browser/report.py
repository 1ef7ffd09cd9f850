"""Reads the published pages: a small reviewed tournament, then a huge one."""

import sys

from chromium import DESKTOP, PHONE, browser, fits_the_screen, screenshot, visit

small, huge = ("file://" + path for path in sys.argv[1:])
HOSTILE = "<img src=x onerror=alert(1)>"

with browser() as chromium:
    for name, device in (("desktop", DESKTOP), ("phone", PHONE)):
        with visit(chromium, small, device, small) as page:
            names = page.locator("#standings tbody th").all_inner_texts()
            assert names[0] == "champion" and names[-1] == HOSTILE, names
            assert page.locator(".track").count() == len(names)

            page.get_by_title("champion against " + HOSTILE).click()
            assert "</script><script>alert(2)" in page.locator("#logs pre").inner_text()
            assert page.locator("img").count() == 0

            page.get_by_title("largest against champion").click()
            page.locator("#games a", has_text="lost").last.click()
            page.wait_for_function("byId('clocks').textContent.startsWith('largest')")
            page.click("#forward")
            story = page.inner_text("#story")
            assert "largest named 23" in story and "8 would have won" in story, story
            page.keyboard.press("ArrowRight")
            assert page.locator(".grid .last").all_inner_texts() == ["8"]
            assert page.locator(".grid .removed").all_inner_texts() == ["13", "16", "18"]
            assert page.inner_text("#clocks").count(" s") == 2
            assert fits_the_screen(page)
            screenshot(page, "report-" + name)

    with visit(chromium, huge, DESKTOP, huge) as page:
        assert "of the 100,000 games" in page.inner_text(".left-out")
        page.locator("#crosstable a").last.click()
        page.click("#to-end")
        assert page.locator(".grid .legal").all_inner_texts() == ["1"]
