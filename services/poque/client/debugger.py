"""`breakpoint()` for a bot that thinks in several threads, of which one at a time has the prompt."""

import os
import pdb
import sys
import threading

_PROMPT = threading.Lock()


def install() -> None:
    """Unless the author has chosen a debugger of their own."""
    if not os.environ.get("PYTHONBREAKPOINT") and sys.breakpointhook is sys.__breakpointhook__:
        sys.breakpointhook = _break_in


class _Debugger(pdb.Pdb):
    """It holds the prompt from its breakpoint until `continue` or `quit`."""

    def set_continue(self) -> None:
        super().set_continue()
        _let_go()

    def set_quit(self) -> None:
        super().set_quit()
        _let_go()

    def do_EOF(self, arg: str) -> bool | None:
        """A breakpoint that was left in must not stop a bot that no one is watching."""
        if sys.stdin.isatty():
            return super().do_EOF(arg)
        self.message("\nThere is no more input, so breakpoints are passed over from here on.")
        sys.breakpointhook = lambda *_, **__: None
        return self.do_continue("")


class _Thread(threading.local):
    holds_prompt = False


_thread = _Thread()


def _let_go() -> None:
    if _thread.holds_prompt:
        _thread.holds_prompt = False
        _PROMPT.release()


def _break_in(*_: object, header: str | None = None, **__: object) -> None:
    if not _thread.holds_prompt:
        _PROMPT.acquire()
        _thread.holds_prompt = True
    if sys.breakpointhook is not _break_in:
        # The input ended while this thread waited.
        _let_go()
        return
    debugger = _Debugger(nosigint=True)
    if header:
        debugger.message(header)
    debugger.set_trace(sys._getframe(1))
