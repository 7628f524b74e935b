"""Reports each test of pytest and of unittest to AutoDev. PYTEST_DONT_REWRITE"""
import os
import sys

VARIABLE = "AUTODEV_RESULTS"
ROOT = os.environ.get("AUTODEV_RESULTS_ROOT", "")
MODE = os.environ.get("AUTODEV_RESULTS_MODE", "").split()


class Report:
    """One run of a runner. It holds on to its functions, since tests replace them."""

    def __init__(self):
        import json

        self.inbox = os.environ.pop(VARIABLE)
        self.quote, self.write = json.encoder.encode_basestring_ascii, os.write
        name = os.path.join(self.inbox, os.urandom(8).hex() + ".jsonl")
        self.file = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self.lines, self.failures, self.paths, self.only = [], 0, {}, None
        if os.path.exists(os.path.join(self.inbox, "only.json")):
            with open(os.path.join(self.inbox, "only.json"), encoding="utf-8") as file:
                self.only = {test for test, _ in json.load(file)}

    def relative(self, path):
        if path not in self.paths:
            self.paths[path] = path and os.path.relpath(path, ROOT).replace(os.sep, "/")
        return self.paths[path]

    def add(self, outcome, test, file):
        self.lines.append('["%s",%s,%s]\n' % (outcome, self.quote(test), self.quote(file)))
        failed = outcome in ("failed", "broken")
        self.failures += failed
        if failed or len(self.lines) >= 200:
            self.flush()

    def flush(self):
        self.write(self.file, "".join(self.lines).encode())
        self.lines = []

    def goes_on(self):
        """Whether the runner is to exit 0 in spite of its failures."""
        if "lenient" not in MODE or not self.failures:
            return False
        open(os.path.join(self.inbox, "went-on"), "w").close()
        return True

    def end(self):
        self.lines.append("end\n")
        self.flush()
        os.close(self.file)
        os.environ[VARIABLE] = self.inbox


class PytestListener:
    def __init__(self, config):
        self.report, self.root, self.outcomes = Report(), str(config.rootdir), {}
        self.files, self.complaints = {}, 0
        # Or one failure would hide what the other tests do.
        config.option.maxfail = 1 if "first" in MODE else 0
        config.option.continue_on_collection_errors = True
        coverage = config.pluginmanager.getplugin("_cov")
        if coverage and "quick" in MODE:
            coverage.options.cov_fail_under = 0

    def named(self, nodeid):
        path, joint, name = nodeid.partition("::")
        if path not in self.files:
            self.files[path] = self.report.relative(os.path.join(self.root, path))
        return self.files[path] + joint + name, self.files[path]

    def pytest_collectreport(self, report):
        if report.failed:
            self.complaints += 1
            self.report.add("broken", *self.named(report.nodeid))

    def pytest_collection_modifyitems(self, items):
        only = self.report.only
        if only is not None:
            items[:] = [it for it in items if not only.isdisjoint(self.named(it.nodeid))]

    def pytest_runtest_logreport(self, report):
        outcome = self.outcomes.pop(report.nodeid, "skipped")
        if report.failed and not hasattr(report, "wasxfail"):
            self.complaints += 1
            outcome = "failed"
        elif report.passed and report.when == "call" and outcome != "failed":
            outcome = "passed"
        # A worker that crashes gives a report of no phase, and no teardown.
        if report.when in ("setup", "call"):
            self.outcomes[report.nodeid] = outcome
        else:
            self.report.add(outcome, *self.named(report.nodeid))

    def pytest_sessionfinish(self, session, exitstatus):
        # A plugin that fails the run for a cause of its own counts one more failure.
        only_tests_failed = exitstatus == 1 and session.testsfailed <= self.complaints
        none_was_chosen = exitstatus == 5 and self.report.only is not None
        if none_was_chosen or only_tests_failed and self.report.goes_on():
            session.exitstatus = 0

    def pytest_unconfigure(self):
        self.report.end()


def pytest_configure(config):
    lists_only = any(getattr(config.option, it, None) for it in ("collectonly", "help", "showfixtures", "markers"))
    if os.environ.get(VARIABLE) and not lists_only:
        config.pluginmanager.register(PytestListener(config), "autodev-results")


def join_pytest(config):
    if hasattr(config, "default_plugins"):
        config.default_plugins += (__name__,)
        options = os.environ.pop("PYTEST_ADDOPTS", "").replace(os.environ.get("AUTODEV_RESULTS_JUNIT", ""), "")
        if options.strip():
            os.environ["PYTEST_ADDOPTS"] = options.strip()


def join_unittest(unittest):
    if not hasattr(unittest, "TestResult"):
        return

    def after(name, listen):
        original = getattr(unittest.TestResult, name)

        def method(result, *arguments, **named):
            original(result, *arguments, **named)
            listen(result, *arguments, **named)

        setattr(unittest.TestResult, name, method)

    # Only the outermost run has a report. A test may well run others, with a result of its own.
    def start(result):
        if os.environ.get(VARIABLE):
            result._autodev, result._autodev_failed = Report(), set()
            result.failfast = "first" in MODE

    def stop(result):
        report = result.__dict__.pop("_autodev", None)
        if report:
            if report.goes_on():
                result.wasSuccessful = lambda: True
            report.end()

    def record(outcome):
        def listen(result, test, *_, **__):
            report, kind = result.__dict__.get("_autodev"), type(test).__name__
            if not report or kind == "_SubTest" or test.id() in result._autodev_failed:
                return
            if kind in ("_FailedTest", "_ErrorHolder"):
                name = test.id().replace("unittest.loader._FailedTest.", "")
                return report.add("broken", name, "") if outcome == "failed" else None
            module = sys.modules.get(type(test).__module__)
            file = getattr(getattr(test, "_dt_test", None), "filename", None) or getattr(module, "__file__", "")
            report.add(outcome, test.id(), report.relative(file or ""))

        return listen

    def subtest(result, test, subtest, err):
        if err is not None and "_autodev" in result.__dict__:
            record("failed")(result, test)
            result._autodev_failed.add(test.id())

    after("startTestRun", start)
    after("stopTestRun", stop)
    after("addSubTest", subtest)
    after("addSuccess", record("passed"))
    for name in ("addFailure", "addError", "addUnexpectedSuccess"):
        after(name, record("failed"))
    for name in ("addSkip", "addExpectedFailure"):
        after(name, record("skipped"))

    if os.path.exists(os.path.join(os.environ.get(VARIABLE, ""), "only.json")):
        run = unittest.TestCase.run

        def run_if_chosen(test, result=None):
            report = getattr(result, "_autodev", None)
            if not report or not report.only.isdisjoint((test.id(), getattr(test, "_testMethodName", ""))):
                return run(test, result)

        unittest.TestCase.run = run_if_chosen


class Finder:
    """Waits for a runner to be imported. Importing it here would slow every program down."""

    awaited = {"unittest": join_unittest, "_pytest.config": join_pytest}

    def find_spec(self, name, path=None, target=None):
        join = self.awaited.get(name)
        if join is None:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_join(module):
                execute(module)
                if module.__name__ == name and self.awaited.pop(name, None):
                    join(module)

            spec.loader.exec_module = execute_and_join
        return spec


sys.meta_path.insert(0, Finder())
