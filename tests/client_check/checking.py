import sys
from pathlib import Path

from poque.client_check.check import check_client
from poque.client_check.options import Options
from poque.client_check.points import Point
from poque.rules.games import GAMES

PLAIN = [sys.executable, str(Path(__file__).with_name("plain_client.py"))]
# All that may be checked on the shared platform.
GENTLE = [point for point in Point if point is not Point.RESTART]
# It and its child ignore SIGTERM. The child prints both their ids.
STUBBORN = """
import os, signal, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
if not os.fork():
    if sys.argv[1] == "apart":
        os.setsid()
    print(os.getppid(), os.getpid(), flush=True)
time.sleep(1000)
"""


def check(platform, *command, games=GAMES, **options):
    words = [str(word) for word in command]
    return check_client(platform, Options(words, games=[GAMES[name] for name in games], **options))


def not_passed(report):
    return {point.id: finding for point, finding in report.findings.items() if finding.status != "pass"}


def failures(report):
    return {id: finding for id, finding in not_passed(report).items() if finding.status != "skipped"}
