"""A pytest plugin that records the functions that each test file executes during setup, call and teardown."""

import ast
import functools
import json
import sys
import threading
from pathlib import Path

import pytest

ROOT = Path.cwd().resolve()
# Code objects compare by value and ignore their file, so a key includes the file name.
calls_by_test_file = {}


def pytest_addoption(parser):
    parser.addoption("--ctx-trace", help="The path of the JSON file to write.")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    calls = calls_by_test_file.setdefault(item.path.resolve(), set())

    def record_call(frame, event, argument):
        code = frame.f_code
        calls.add((code.co_filename, code.co_firstlineno, code.co_name))

    # A trace function that returns None receives only call events.
    threading.settrace(record_call)
    sys.settrace(record_call)
    yield
    sys.settrace(None)
    threading.settrace(None)


@functools.cache
def index_functions(file_name):
    """Maps the first line and name of each function to its row. A code object starts at its first decorator."""
    path = Path(file_name).resolve()
    if ROOT not in path.parents or path.suffix != ".py" or not path.is_file():
        return {}
    file = path.relative_to(ROOT).as_posix()
    return {
        ((node.decorator_list or [node])[0].lineno, node.name): {"file": file, "line": node.lineno, "name": node.name}
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
    }


def pytest_sessionfinish(session):
    records = [
        {
            "testFile": path.relative_to(ROOT).as_posix(),
            "functions": [row for file, line, name in calls if (row := index_functions(file).get((line, name)))],
        }
        for path, calls in calls_by_test_file.items()
        if ROOT in path.parents
    ]
    Path(session.config.getoption("--ctx-trace")).write_text(json.dumps(records))
