"""Firefox and WebKitGTK through WebDriver, since Playwright drives only its own builds of them."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.web.conftest import PATIENCE_MS

# WebDriver's own profile already has no updates or telemetry. With no names looked up, nothing else goes out.
_QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
# No desktop, and no graphics card.
_BARE_GTK = {
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "GDK_BACKEND": "x11",
    "GIO_USE_PROXY_RESOLVER": "dummy",
    "GSETTINGS_BACKEND": "memory",
    "NO_AT_BRIDGE": "1",
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1",
}
_KEEP_ERRORS = """window.errors = [];
    addEventListener("error", (event) => errors.push(event.message ?? event.target.outerHTML), true);
    addEventListener("unhandledrejection", ({ reason }) => errors.push(`${reason} ${reason?.stack}`));
    addEventListener("securitypolicyviolation", (event) => errors.push(event.violatedDirective));"""
_FIND = """const [selector, text] = arguments;
    return [...document.querySelectorAll(selector)].find((node) =>
        node.getClientRects().length &&
        !node.matches(":disabled, [aria-disabled=true]") &&
        new RegExp(text).test(node.textContent));"""


def _program(name, package):
    """Selenium would download a driver whose path it was not given."""
    path = shutil.which(name)
    assert path, f"This test needs {name} on the PATH. It comes from {package}."
    return path


def _environment(home):
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}


class Window:
    """A browser's one window. Its sizing and `evaluate` are those of a Playwright page, for `overlaps`."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, site):
        """From now on `errors` has the page's. The app never loads another document."""
        self.driver.get(site)
        self.driver.execute_script(_KEEP_ERRORS)
        is_still = self.evaluate("matchMedia('(prefers-reduced-motion: reduce)').matches")
        assert is_still, "Cards would be measured while they move."

    @property
    def errors(self):
        return self.evaluate("window.errors")

    def evaluate(self, script):
        return self.driver.execute_script(f"const it = {script}; return it instanceof Function ? it() : it;")

    def until(self, condition, what):
        redrawn = [exceptions.StaleElementReferenceException, exceptions.ElementClickInterceptedException]
        try:
            return WebDriverWait(self.driver, PATIENCE_MS / 1000, 0.1, redrawn).until(lambda _: condition())
        except exceptions.TimeoutException:
            shown = self.evaluate("document.body.innerText")
            raise AssertionError(f"Gave up waiting for {what}. Errors: {self.errors}\n{shown}") from None

    def find(self, selector, text=""):
        """The first that is shown and not disabled, and whose text the pattern is found in."""
        return self.until(lambda: self.driver.execute_script(_FIND, selector, text), f"{selector} {text}")

    def click(self, selector, text=""):
        def is_clicked():
            node = self.find(selector, text)
            # At the screen's edge it might lie under a bar that sticks there.
            self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", node)
            node.click()
            return True

        self.until(is_clicked, f"a click on {selector} {text}")

    def field(self, label):
        return self.driver.find_element(By.ID, self.find("label", f"^{label}$").get_dom_attribute("for"))

    def fill(self, label, text):
        field = self.field(label)
        self.driver.execute_script("arguments[0].focus(); arguments[0].select()", field)
        self.type(text)

    def type(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    @property
    def viewport_size(self):
        return self.evaluate("({ width: innerWidth, height: innerHeight })")

    def set_viewport_size(self, size):
        self._resize(size)
        self.until(lambda: self.viewport_size == size, f"a window of {size}")


class _FirefoxWindow(Window):
    def _resize(self, size):
        """The window itself cannot be as narrow as a phone."""
        self.driver.browsing_context.set_viewport(self.driver.current_window_handle, viewport=size)


class _WebKitWindow(Window):
    def _resize(self, size):
        outer, inner = self.driver.get_window_size(), self.viewport_size
        self.driver.set_window_size(*(size[way] + outer[way] - inner[way] for way in ("width", "height")))


@contextlib.contextmanager
def firefox(home):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "Debian's firefox-esr")
    options.add_argument("-headless")
    options.enable_bidi = True
    options.set_preference("ui.prefersReducedMotion", 1)
    for name, value in _QUIET_FIREFOX.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(
        _program("geckodriver", "conda-forge's geckodriver"),
        env=_environment(home),
        log_output=str(home / "driver.log"),
    )
    with webdriver.Firefox(options, service) as driver:
        yield _FirefoxWindow(driver)


@contextlib.contextmanager
def webkit(home):
    path = _program("WebKitWebDriver", "Debian's webkit2gtk-driver")
    browsers = [*Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")]
    assert browsers, "This test needs WebKitGTK 4.1's MiniBrowser. It comes from Debian's webkit2gtk-driver."
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(browsers[0])
    options.add_argument("--automation")
    (theme := home / ".config/gtk-3.0").mkdir(parents=True)
    (theme / "settings.ini").write_text("[Settings]\ngtk-enable-animations = false\n")
    # Its toolbar would keep the window wider than a phone.
    (theme / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0; font-size: 4px; }")
    with _display() as display:
        environment = _environment(home) | _BARE_GTK | {"DISPLAY": display}
        service = webdriver.WebKitGTKService(path, env=environment, log_output=str(home / "driver.log"))
        with webdriver.WebKitGTK(options, service) as driver:
            yield _WebKitWindow(driver)


@contextlib.contextmanager
def _display():
    words = ["-displayfd", "1", "-screen", "0", "2048x1280x24", "-nolisten", "tcp"]
    with subprocess.Popen([_program("Xvfb", "Debian's xvfb"), *words], stdout=subprocess.PIPE) as server:
        try:
            number = server.stdout.readline().decode().strip()
            assert number, "Xvfb did not start."
            yield f":{number}"
        finally:
            server.terminate()
