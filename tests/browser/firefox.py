"""Opens headless Firefox, and waits for what its page shows."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


class Firefox(webdriver.Firefox):
    def __init__(self):
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
        super().__init__(options, webdriver.FirefoxService(os.environ["SYLVER_TEST_GECKODRIVER"]))
        self.set_script_timeout(120)

    def find(self, selector):
        return self.find_element(By.CSS_SELECTOR, selector)

    def wait_for(self, selector, text):
        read = "return document.querySelector(arguments[0])?.textContent ?? ''"
        wait = WebDriverWait(self, 120, 0.1)
        wait.until(lambda _: text in self.execute_script(read, selector), (selector, text))

    def screenshot(self, name):
        """Only if SYLVER_TEST_SCREENSHOTS names a folder."""
        folder = os.environ.get("SYLVER_TEST_SCREENSHOTS")
        if folder:
            self.save_full_page_screenshot(os.path.join(folder, name + ".png"))
