import subprocess
import sys

import pytest

GIVES_UP_AND_TRACES = """
import sys, threading
from poque.client.watchdog import Call, Hung, Watchdog

watchdog, began, may_end, broken = Watchdog(), threading.Event(), threading.Event(), []

def hang():
    call = Call(0, lambda: True, print, lambda: None, is_hung=True)
    try:
        with watchdog.watching(call):
            began.set()
            {hang}
    except Hung:
        broken.append(True)

(thread := threading.Thread(target=hang)).start()
began.wait()
watchdog.close()
{before}
sys.settrace(lambda *_: None)
(lambda: None)()
sys.settrace(None)
may_end.set()
thread.join()
assert broken
"""


@pytest.mark.parametrize(
    ("hang", "before"), [("while True: pass", "thread.join()"), ("may_end.wait()", "")], ids=["loop", "wait"]
)
def test_a_debugger_can_trace_after_a_call_was_given_up(hang, before):
    script = GIVES_UP_AND_TRACES.format(hang=hang, before=before)
    subprocess.run([sys.executable, "-c", script], check=True, timeout=30)
