"""A class on one shared server, over loopback: python benchmarks/classroom.py [CORPUS...] [--students 30]

Each simulated student speaks the browser's protocol: opens the link, parses sentences of their own, gives a
name and does an exercise. It fails if a page shows an error, if anyone is sent another's text or name, or if
the teacher's results differ from what was played. A time runs from the action to the script's end.
"""

import argparse
import json
import os
import random
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import islice
from statistics import median, quantiles
from threading import Barrier
from typing import Any
from urllib.parse import urlencode

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from nestnp.core.exercise_sets import Exercise, ExerciseSet, unsuitable
from nestnp.core.exercises import HINT
from nestnp.core.formats import read_corpus
from nestnp.core.oracle import oracle_steps
from nestnp.core.sentence import Sentence
from nestnp.core.workspace import exercises
from nestnp.core.workspace.demo import demo_sentences
from nestnp.pages.learn_widgets import COOKIE
from nestnp.pages.sharing import load_keys

PATIENCE = 300  # seconds
MARK = re.compile(rb"Pupil\d{4}")
Times = dict[str, list[float]]


class Browser:
    """One student's connection."""

    def __init__(self, port: int, key: str, name: str) -> None:
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as http:
            http.request("GET", f"/?key={key}")
            cookie = http.getresponse().headers["set-cookie"].partition(";")[0]
        self.socket = connect(
            f"ws://127.0.0.1:{port}/_stcore/stream",
            additional_headers={"Cookie": f"{cookie}; {COOKIE}={secrets.token_hex(16)}"},
            max_size=None,
            open_timeout=PATIENCE,
            ping_interval=None,
            proxy=None,
        )
        self.name, self.page, self.query = name, "", ""
        self.elements: list[Any] = []

    def open(self, page: str, **query: str) -> None:
        self.page, self.query = page, urlencode(query)
        self.rerun()

    def rerun(self, *widgets: WidgetState) -> None:
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        request.rerun_script.widget_states.widgets.extend(widgets)
        self.socket.send(request.SerializeToString())
        while True:
            data = self.socket.recv(PATIENCE, decode=False)
            check(set(MARK.findall(data)) <= {self.name.encode()}, f"{self.name} was sent another's text")
            message = ForwardMsg.FromString(data)
            kind = message.WhichOneof("type")
            if kind == "new_session":
                self.elements = []
            elif kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif kind == "delta" and message.delta.HasField("new_element"):
                self.elements.append(element := message.delta.new_element)
                failed = element.HasField("exception") or "nestnp-notice error" in element.html.body
                check(not failed, f"{self.name} was shown an error: {element}" if failed else "")
            elif kind == "script_finished" and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return

    def find(self, kind: str, **fields: str) -> Any:
        found = (getattr(element, kind) for element in self.elements if element.HasField(kind))
        return next(each for each in found if all(getattr(each, k) == v for k, v in fields.items()))


def check(holds: bool, fault: str) -> None:
    if not holds:
        raise SystemExit(f"Failed: {fault}.")


def moves_of(number: int, answer: Sentence) -> list[str]:
    """The right steps, with hints at places that spell the student's number, so that a mix-up shows."""
    steps = [" ".join(step.pipes) for step in oracle_steps(answer)]
    return [move for at, step in enumerate(steps) for move in [HINT] * (number >> at & 1) + [step]]


def actions(browser: Browser, number: int, texts: list[str], set_id: str) -> Iterator[str]:
    """Does one thing at a time, and names it."""
    for at, text in enumerate(texts):
        browser.open("", text=f"{browser.name} said : {text}", input="tokens")
        drawn = [element.bidi_component.json for element in browser.elements]
        check(any(browser.name in data for data in drawn), f"{browser.name} got no tree")
        yield "Parse a sentence" if at else "Open Parse"
    browser.open("learn", set=set_id)
    yield "Open the exercises"
    name, start = browser.find("text_input", label="Your name"), browser.find("button", label="Start")
    browser.rerun(
        WidgetState(id=name.id, string_value=browser.name), WidgetState(id=start.id, trigger_value=True)
    )
    yield "Give a name"
    for count, move in enumerate(moves_of(number, exercises.get_set(set_id).exercises[0].answer)):
        board = browser.find("bidi_component", component_name="nestnp_exercise")
        event = {"id": f"{set_id} 0", "number": count, "move": move}
        browser.rerun(WidgetState(id=board.id, json_value=json.dumps({"event": event})))
        yield "Check a step"


def lesson(port: int, sentences: list[Sentence], size: int, parses: int, pause: float) -> Times:
    """With no pause, all start at the same instant and nobody stops to think."""
    answer = next(s for s in sentences if not unsuitable(s) and 8 <= len(s.words) <= 15)
    set_id, key = exercises.add_set(ExerciseSet("Class", (Exercise(answer),))), load_keys().student
    times: Times = defaultdict(list)
    together = Barrier(size)

    def attend(number: int) -> None:
        chance = random.Random(f"{number} {size} {pause}")
        texts = [" ".join(sentence.words) for sentence in chance.sample(sentences, parses)]
        together.wait()
        time.sleep(chance.uniform(0, 2 * pause))
        began = time.monotonic()
        browser = Browser(port, key, f"Pupil{number:04}")
        with browser.socket:
            for action in actions(browser, number, texts, set_id):
                times[action].append(time.monotonic() - began)
                time.sleep(chance.uniform(0.5 * pause, 1.5 * pause))
                began = time.monotonic()

    with ThreadPoolExecutor(size) as pool:
        list(pool.map(attend, range(size)))
    saved = {student.name: student.attempts[0].moves for student in exercises.load_class(set_id)}
    played = {f"Pupil{number:04}": moves_of(number, answer) for number in range(size)}
    check(saved == played, "the teacher's results are not what the students played")
    return times


@contextmanager
def shared_server() -> Iterator[tuple[int, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--share", "--address", "127.0.0.1", "--no-browser", "--port", str(port)]
    with subprocess.Popen(
        [sys.executable, "-m", "nestnp", "app", *options], stdout=subprocess.PIPE
    ) as server:
        try:
            check(bool(server.stdout and server.stdout.readline()), "the server did not start")
            yield port, psutil.Process(server.pid)
        finally:
            server.kill()


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("corpus", nargs="*", help="Gold trees to parse and to set. By default, the demo.")
    options.add_argument("--students", type=int, default=30)
    options.add_argument("--parses", type=int, default=3, help="Sentences that each student parses.")
    options.add_argument(
        "--pause", type=float, default=4, help="Mean seconds between actions; 0 skips that run."
    )
    args = options.parse_args()
    sentences = list(islice(read_corpus(args.corpus), 1000)) if args.corpus else demo_sentences()
    runs = [("alone", 1, 0.0), (f"{args.students}, no pauses", args.students, 0.0)]
    runs += [(f"{args.students}, {args.pause:g} s pauses", args.students, args.pause)] if args.pause else []
    with tempfile.TemporaryDirectory() as os.environ["NESTNP_HOME"], shared_server() as (port, server):
        lesson(port, sentences, 1, 1, 0.001)  # loads the model
        print("| Students | Action | Times | Median s | 95% s | Worst s |\n|---|---|---|---|---|---|")
        cpu, count = sum(server.cpu_times()[:2]), 0
        for title, size, pause in runs:
            for action, seconds in lesson(port, sentences, size, args.parses, pause).items():
                high = quantiles(seconds, n=20, method="inclusive")[-1] if len(seconds) > 1 else seconds[0]
                figures = " | ".join(f"{value:.2f}" for value in (median(seconds), high, max(seconds)))
                print(f"| {title} | {action} | {len(seconds)} | {figures} |", flush=True)
                count += len(seconds)
        cpu = sum(server.cpu_times()[:2]) - cpu
        print(f"\nNo error and nothing mixed up in {count} actions.", end=" ")
        print(
            f"Server: {cpu / count * 1000:.0f} ms of CPU for each, {server.memory_info().rss / 1e6:.0f} MB."
        )


if __name__ == "__main__":
    main()
