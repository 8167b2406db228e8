"""Take the README's screenshot of a stored audit: python -m docs.screenshot AUDIT_ID"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.dashboard import Dashboard, settle

dashboard = Dashboard()
try:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{dashboard.url}/findings?audit={sys.argv[1]}")
        page.locator(".js-plotly-plot .main-svg").first.wait_for()
        settle(page)
        page.wait_for_timeout(1000)  # for the other figures
        page.screenshot(path=Path(__file__).with_name("findings.png"))
finally:
    dashboard.stop()
