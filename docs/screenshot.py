"""Retake screenshot.png: ``python -m docs.screenshot``. Needs playwright, and chromium on PATH."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.serving import served


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        path, flags = shutil.which("chromium"), ["--disable-gpu", "--disable-quic"]
        with closing(playwright.chromium.launch(executable_path=path, args=flags)) as browser:
            yield browser


def take(browser: Browser, url: str, path: Path) -> None:
    size = {"width": 1440, "height": 830}
    with closing(browser.new_page(viewport=size, device_scale_factor=1.25)) as page:
        page.goto(url)
        page.wait_for_selector(".ranking li")
        page.screenshot(path=path, animations="disabled")


if __name__ == "__main__":
    with served() as url, chromium() as browser:
        take(browser, url, Path(__file__).with_suffix(".png"))
