"""The editor's keys in Firefox, where it is installed.

Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi to the system's.
"""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
KEYS = {"Tab": 4, "Enter": 6, "Shift": 8, "Control": 9, "Escape": 12, "End": 16, "ArrowLeft": 18}
# No updates, telemetry or other calls home: the browser is offline but for the loopback address.
PREFERENCES = {"network.dns.disabled": True, "network.captive-portal-service.enabled": False}

pytestmark = [pytest.mark.extras, pytest.mark.skipif(not FIREFOX, reason="Firefox is missing")]


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._ask("session.new", capabilities={})
        self._context = self._ask("browsingContext.create", type="tab")["context"]

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(timeout=120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def visit(self, url):
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def run(self, script):
        target = {"context": self._context}
        done = self._ask("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"].get("value")

    def wait_for(self, selector):
        self.run(f"""new Promise(function look(found) {{
            document.querySelector({json.dumps(selector)}) ? found() : setTimeout(look, 50, found);
        }})""")

    def focus(self, selector):
        self.wait_for(selector)
        self.run(f"document.querySelector({json.dumps(selector)}).focus()")

    def press(self, *chords):
        actions = []
        for chord in chords:
            keys = [chr(0xE000 + KEYS[key]) if key in KEYS else key for key in chord.split("+")]
            actions += [{"type": "keyDown", "value": key} for key in keys]
            actions += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        keyboard = {"type": "key", "id": "keyboard", "actions": actions}
        self._ask("input.performActions", context=self._context, actions=[keyboard])

    def arguments(self):
        rows = "[...document.querySelectorAll('.row[role=group]')]"
        return self.run(f"{rows}.map((row) => row.getAttribute('aria-label')).join('; ')")


@contextmanager
def firefox(profile):
    from websockets.sync.client import connect

    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    options = {"stderr": subprocess.PIPE, "text": True, "env": os.environ | {"HOME": str(profile)}}
    with subprocess.Popen(command, **options) as process:
        try:
            address = next(m[0] for line in process.stderr if (m := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, open_timeout=60) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


def test_corrections_by_keyboard(url, tmp_path):
    with firefox(tmp_path) as tab:
        tab.visit(url)
        tab.wait_for(".rc-sentence + .rc-sentence")
        tab.focus("textarea")
        tab.press("Control+a", *"Mia sold her bike.", "Control+Enter")
        tab.wait_for(".rc-sentence:only-of-type")
        tab.focus("[data-key^=correct]")
        tab.press("Enter", "End", "Shift+ArrowLeft", "Tab", "Tab", "Enter")
        assert "would overlap ARG1" in tab.run("document.querySelector('.refusal').textContent")
        tab.press("Shift+Tab", "Shift+Tab", "End", "Tab", "Tab", "Enter")
        assert tab.arguments() == "ARG0: Mia; ARG1: her bike; ARG1: ."
        assert tab.run("document.activeElement.textContent") == "."
        tab.press("Control+z")
        tab.focus("[data-key=role-0]")
        tab.press(*"ARG4")
        assert tab.arguments() == "ARG4: Mia; ARG1: her bike"
        tab.press("Control+z")
        assert tab.arguments() == "ARG0: Mia; ARG1: her bike"
        tab.press("Control+Shift+z", "Escape", "Tab", " ")
        tab.wait_for(".rc-checked")

        tab.visit(url)
        tab.wait_for(".rc-checked")
        assert "ARG4" in tab.run("document.querySelector('.rc-spans').textContent")
