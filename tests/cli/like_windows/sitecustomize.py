"""With this folder on PYTHONPATH, a Python and its children lack what Windows lacks."""

# The standard library's own plumbing has other code for Windows, so it takes what it needs first.
import asyncio
import os
import signal
import sys
import time
from multiprocessing import popen_fork, resource_tracker
from types import SimpleNamespace

popen_fork.signal = resource_tracker.signal = SimpleNamespace(**vars(signal))

for name in ("fcntl", "grp", "pty", "pwd", "readline", "resource", "syslog", "termios", "tty", "uvloop"):
    sys.modules[name] = None

_SIGNALS = {"SIGABRT", "SIGFPE", "SIGILL", "SIGINT", "SIGSEGV", "SIGTERM", "SIG_DFL", "SIG_IGN"}
_LACKING = {
    signal: [
        *(name for name in vars(signal) if name.startswith(("SIG", "ITIMER")) and name not in _SIGNALS),
        *("alarm", "getitimer", "pause", "pthread_kill", "pthread_sigmask", "setitimer", "siginterrupt"),
    ],
    os: [
        *("chown", "fork", "geteuid", "getpgid", "getuid", "killpg", "mkfifo", "nice", "setsid"),
        *("O_NONBLOCK", "sched_getaffinity", "sched_setscheduler"),
    ],
    time: ["clock_gettime", "tzset"],
}
for module, names in _LACKING.items():
    for name in names:
        vars(module).pop(name, None)

del asyncio.SelectorEventLoop.add_signal_handler
