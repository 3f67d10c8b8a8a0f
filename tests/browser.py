"""Headless Chromium and Firefox, for pages that the tests write. They may load nothing else.

`Chromium` and `Firefox` have the same few methods, so that one test can run in both.
"""

import json
import os
import re
import shutil
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager, suppress
from itertools import count

import pytest

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PREFERENCES = {
    "network.dns.disabled": True,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "toolkit.telemetry.enabled": False,
    "browser.download.folderList": 2,  # the folder named by browser.download.dir
    "browser.download.alwaysOpenPanel": False,
}
WEBDRIVER_KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Escape": "\ue00c",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}
PATIENCE = 60  # seconds


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"needs {names[0]} on the PATH")


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
    return found


@contextmanager
def chromium_page(**options):
    executable = program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=FLAGS)
        page = browser.new_page(**options)
        page.route(re.compile("^(?!file:)"), lambda route: route.abort())
        yield page
        browser.close()


class Chromium:
    """`faults` gathers the page's errors and messages, and whatever else it asks for."""

    @classmethod
    @contextmanager
    def launched(cls, folder, scheme="light"):
        with chromium_page(color_scheme=scheme) as page:
            yield cls(page)

    def __init__(self, page):
        self.page, self.faults = page, []
        page.on("pageerror", self.faults.append)
        page.on("console", lambda message: self.faults.append(message.text))
        page.on(
            "request", lambda sent: sent.is_navigation_request() or self.faults.append(sent.url)
        )

    def open(self, url, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.goto(url)

    def reload(self):
        self.page.reload()

    def evaluate(self, expression):
        return self.page.evaluate(expression)

    def press(self, *keys):
        for key in keys:
            (self.page.keyboard.type if len(key) == 1 else self.page.keyboard.press)(key)

    def click_at(self, x, y):
        self.page.mouse.click(x, y)

    def download(self, key):
        with self.page.expect_download() as started:
            self.press(key)
        return started.value.path().read_bytes()

    def screenshot(self):
        return self.page.screenshot()


class Firefox:
    """Driven by WebDriver BiDi, since Playwright needs a Firefox of its own making."""

    @classmethod
    @contextmanager
    def launched(cls, folder, scheme="light"):
        from websockets.sync.client import connect

        preferences = PREFERENCES | {
            "browser.download.dir": str(folder),
            "layout.css.prefers-color-scheme.content-override": ["dark", "light"].index(scheme),
        }
        lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items())
        (folder / "user.js").write_text("".join(lines))
        options = ["--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
        # Without the variable, a released Firefox ignores the preference for its settings server.
        environment = os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
        command, log = [program("firefox-esr", "firefox"), *options], folder / "log"
        with log.open("wb") as file:
            process = subprocess.Popen(command, stdout=file, stderr=file, env=environment)
        try:
            address = eventually(lambda: re.search(r"ws://127\.0\.0\.1:\d+(?=\n)", log.read_text()))
            with connect(
                f"{address[0]}/session", max_size=None, proxy=None, ping_interval=None
            ) as socket:
                yield cls(socket, folder)
        finally:
            process.terminate()
            process.wait()

    def __init__(self, socket, folder):
        self._socket, self._folder, self._ids, self.faults = socket, folder, count(), []
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent"]
        self._call("session.subscribe", events=events, contexts=[self._tab])

    def _call(self, method, **parameters):
        id = next(self._ids)
        self._socket.send(json.dumps({"id": id, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != id:
            event = message["params"]
            if "request" not in event:
                self.faults.append(event["text"])
            elif not event["navigation"] and not event["request"]["url"].startswith("data:"):
                self.faults.append(event["request"]["url"])
        assert message["type"] == "success", message
        return message["result"]

    def _in_tab(self, method, **parameters):
        return self._call(method, context=self._tab, **parameters)

    def open(self, url, width, height):
        self._in_tab("browsingContext.setViewport", viewport={"width": width, "height": height})
        self._in_tab("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._in_tab("browsingContext.reload", wait="complete")

    def evaluate(self, expression):
        as_json = f"Promise.resolve({expression}).then(value => JSON.stringify(value ?? null))"
        target = {"context": self._tab}
        answer = self._call("script.evaluate", expression=as_json, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def _act(self, device, actions):
        self._in_tab(
            "input.performActions", actions=[{"type": device, "id": device, "actions": actions}]
        )

    def press(self, *keys):
        values = [WEBDRIVER_KEYS.get(key, key) for key in keys]
        self._act(
            "key", [{"type": way, "value": v} for v in values for way in ("keyDown", "keyUp")]
        )

    def click_at(self, x, y):
        clicks = [{"type": way, "button": 0} for way in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *clicks])

    def download(self, key):
        self.press(key)
        return eventually(self._take_download)

    def _take_download(self):
        """An empty file keeps the name, until the finished one takes its place."""
        for file in self._folder.glob("*.csv"):
            with suppress(FileNotFoundError):
                if content := file.read_bytes():
                    file.unlink()
                    return content
        return None

    def screenshot(self):
        return b64decode(self._in_tab("browsingContext.captureScreenshot")["data"])
