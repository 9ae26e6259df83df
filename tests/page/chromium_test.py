"""chromium_test.py WRITE_SAMPLE_PAGE [TEST...] uses report.html as a person would."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser

SKIPPED = 77
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
WRITE_SAMPLE_PAGE = sys.argv.pop(1)

FAILING_SQUARE = '.square[aria-label^="13.0.88, default, sm_90"]'
HOSTILE_TEXT = (
    "</script></title><!--<script>window.hacked=1</script><img src=x onerror=hacked=1> &amp; "
    '{{cells}} "q" \\| ``` `a` [link](file:///x) www.example.invalid @all #1 *b* '
    "\ufffd\ufffd\ufffd\ufffd\n# end"
)


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = Browser(CHROMIUM)
        cls.addClassCleanup(cls.browser.close)

    def open(self, *sample, **options):
        self.path = self.folder / "report.html"
        subprocess.run([WRITE_SAMPLE_PAGE, self.folder, *sample], check=True)
        self.browser.open(self.path, **options)
        return self.browser

    def tearDown(self):
        self.assertEqual(self.browser.problems, [])
        self.assertEqual(self.browser.requests, [self.path.resolve().as_uri()])

    def assert_shows(self, count, signatures=None):
        self.assertEqual(self.browser.texts("#filter-count"), [count])
        if signatures is not None:
            self.assertEqual(self.browser.texts(".finding .title code"), signatures)

    def test_gives_the_decision_and_every_kind_of_change(self):
        page = self.open("upgrade")
        self.assertEqual(page.texts("h1"), ["No-go 12.9.86 → 13.0.88"])
        self.assertEqual(page.texts("#why code"), ["wrong-result:growcut/case-3"])
        self.assertEqual(page.texts(".finding .badge"), ["new", "fixed"])
        self.assertIn("failing since 2026-03-07", page.texts(".finding summary")[0])
        self.assertEqual(page.texts("#gaps td")[:2], ["20", "no GPU can run sm_120"])
        self.assertEqual(page.texts("#growths td")[3:], ["registers", "64", "96", "+50%"])
        self.assertEqual(page.texts("#known td")[:2], ["4", "lost-store"])
        self.assertIn("apron/case-6 --toolkit /opt/cuda-12.9.86/", page.texts("#known td")[3])
        self.assertEqual(len(page.texts(".bars > div")), 2 * 9)

    def test_a_square_shows_the_worst_that_it_holds(self):
        page = self.open("upgrade")
        self.assertEqual(page.texts(".arch"), ["sm_90", "sm_120"])
        self.assertEqual(
            page.texts(".panel:last-child .square"), ["✕ 1", "✕ 1", "✕ 1", "◆ 1", "✕ 1", "○ 20"]
        )

    def test_clicks_filter_and_unfilter(self):
        page = self.open("upgrade")
        page.click(FAILING_SQUARE)
        self.assert_shows("20 of 240 cells", ["wrong-result:growcut/case-3"])
        self.assertEqual(page.texts("#cells td")[:2], ["✕ wrong-result", "growcut/case-3"])
        page.click(FAILING_SQUARE)
        self.assert_shows("240 cells")
        page.click(".axis[data-axis=toolkit]")
        self.assert_shows("120 of 240 cells", ["compiler-crash:ptxas:SIGSEGV"])
        page.click(".chip")
        self.assert_shows("240 cells")
        page.click(".tile.passed")
        self.assert_shows("3 of 240 cells", ["compiler-crash:ptxas:SIGSEGV"])

    def test_family_verdict_and_text_combine(self):
        page = self.open("upgrade")
        page.choose("#filter-family", "apron")
        self.assert_shows("120 of 240 cells", ["compiler-crash:ptxas:SIGSEGV"])
        page.choose("#filter-verdict", "untested")
        self.assert_shows("10 of 240 cells", [])
        page.type("#filter-text", "CASE-1")
        self.assert_shows("5 of 240 cells")
        self.assertEqual(page.texts(".grid .square:not(.empty)"), ["○ 5"])
        page.click("#filter-clear")
        page.type("#filter-text", "sigsegv")
        self.assert_shows("3 of 240 cells", ["compiler-crash:ptxas:SIGSEGV"])

    def test_the_address_keeps_the_filters(self):
        page = self.open("upgrade")
        page.click(FAILING_SQUARE)
        page.open(self.path, page.evaluate("location.hash"))
        self.assert_shows("20 of 240 cells")

    def test_the_keyboard_moves_through_a_grid(self):
        page = self.open("upgrade")
        page.click("#filter-clear")
        page.press("Tab", "ArrowDown", "ArrowRight", "ArrowRight", "Enter")
        self.assertEqual(page.each(FAILING_SQUARE, "e.ariaPressed"), ["true"])
        page.press("Tab")
        self.assertEqual(page.texts(":focus"), ["sm_120"])

    def test_a_finding_has_its_values_command_source_and_volume(self):
        page = self.open("upgrade")
        page.click(".finding summary")
        self.assertEqual(page.texts(".body td")[:3], ["labels[845]", "1 (0x01)", "255 (0xff)"])
        self.assertEqual(page.texts(".command"), ["miscue run --filter growcut/case-3"])
        self.assertIn("labels[threadIdx.x]", page.texts(".source")[0])

        pixels = (
            "{ const copy = new OffscreenCanvas(1, 1).getContext('2d'); copy.drawImage(e, -5, -3);"
            "return Array.from(copy.getImageData(0, 0, 1, 1).data) }"
        )
        expected, actual, difference = page.each("canvas", pixels)
        self.assertNotEqual(expected, actual)
        self.assertEqual(difference, [255, 64, 64, 255])
        readouts = page.texts(".readout")
        for _ in range(3):
            page.click(".controls button")
            readouts += page.texts(".readout")
        self.assertEqual(
            readouts,
            [
                "(5, 3, 2): expected 1, actual 255",
                "(6, 3, 2): expected 1, actual 0.1",
                "(20, 9, 2): expected 2, actual NaN",
                "(11, 8, 3): expected 0, actual -0",
            ],
        )
        page.each(".controls input", "e.focus()")
        page.press("ArrowLeft", "ArrowLeft")
        self.assertIn("z = 1 (0 to 3), with 0 differences", page.texts(".controls")[0])
        expected, actual, _ = page.each("canvas", pixels)
        self.assertEqual(expected, actual)

    def test_other_peoples_text_stays_text(self):
        page = self.open("hostile")
        page.click(".finding summary")
        page.click(".grid .square")
        for selector in (".log", ".source", ".command", ".title code", ".arch", "#cells code"):
            self.assertEqual(page.texts(selector)[0], HOSTILE_TEXT, selector)
        self.assertIn(HOSTILE_TEXT, page.texts("h1")[0])
        self.assertEqual(page.texts("img, a"), [])
        self.assertEqual(len(page.texts("script")), 4)
        self.assertIsNone(page.evaluate("window.hacked"))
        self.assertEqual(len(page.texts(".picture")), 1)

    def test_the_policy_stops_a_script_that_got_in(self):
        page = self.open("empty")
        self.path.write_text(self.path.read_text().replace("<main>", "<script>hacked=1</script>"))
        page.open(self.path)
        self.assertIsNone(page.evaluate("window.hacked"))
        self.assertIn("Content Security Policy", str(page.problems))
        self.open("empty")

    def test_a_run_of_nothing_says_so(self):
        page = self.open("empty")
        self.assertEqual(page.texts("#outcome.unsure strong"), ["Not tested"])
        self.assertEqual(page.texts("#no-script"), [])

    def test_nothing_is_wider_than_a_narrow_screen(self):
        for sample in ("upgrade", "hostile"):
            page = self.open(sample, width=360, scheme="dark")
            page.click(".finding summary")
            self.assertEqual(page.each("html", "e.scrollWidth - e.clientWidth"), [0], sample)

    def test_a_large_run_draws_only_a_page_of_each_list(self):
        page = self.open("large", "100000", "3000")
        self.assert_shows("100,000 cells")
        self.assertLess(page.evaluate("document.querySelectorAll('*').length"), 3000)
        page.click("#findings .pager button:last-child")
        self.assertEqual(page.texts("#findings .pager span"), ["21–40 of 3,000"])
        page.click(".grid .square")
        self.assert_shows("500 of 100,000 cells")
        page.type("#filter-text", "name-42.")
        self.assert_shows("1 of 100,000 cells")
        page.click("#cells td button")
        self.assertEqual(len(page.texts(".finding[open] canvas")), 3)


if __name__ == "__main__":
    if CHROMIUM is None:
        print("skipped: `chromium` is not installed")
        sys.exit(SKIPPED)
    unittest.main()
