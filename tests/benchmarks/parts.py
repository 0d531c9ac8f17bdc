"""The parts of the benchmark. Each yields the rows of one table, its header first."""

import json
import runpy
import shutil
import time
from collections import defaultdict
from functools import cached_property, partial
from itertools import cycle, islice
from statistics import median

from bot.settings import Settings
from bot.wiring import open_services
from knowledge.facts.corpus import Corpus
from knowledge.sources.folder import read_folder
from knowledge.writers.warming import warming
from tests.benchmarks.enlarged import enlarge, text_size
from tests.benchmarks.features import FEATURES, TimedSlack, http_seconds, requests
from tests.benchmarks.installation import Installation
from tests.benchmarks.stock import Stock

SOAK_QUESTIONS, SOAK_STEP = 5000, 1000


class Bench:
    """What the parts share, each thing made when it is first needed."""

    def __init__(self, source, questions, times, scratch):
        self.source, self.questions, self.times, self.scratch = source, questions, times, scratch

    @cached_property
    def corpus(self):
        return Corpus.parse(read_folder(self.source))

    @cached_property
    def cases(self):
        return list(map(json.loads, self.questions.read_text("utf-8").splitlines()))

    @cached_property
    def indexed(self):
        """An installation with its whole index."""
        installation = Installation(self.scratch / "whole", self.source)
        installation.build_ungated()
        return installation

    def requests(self, feature):
        return list(requests(feature, self.corpus.meetings))


def stock(bench):
    """The product and the stock recipe, warm, each question put to one and then the other."""
    settings = Settings(_env_file=None, source=str(bench.source), data_dir=bench.indexed.data_dir)
    verdict = runpy.run_path(str(bench.questions.with_name("score.py")))["verdict"]
    seconds, right = defaultdict(list), defaultdict(int)
    with open_services(settings) as services:
        desk, recipe = services.desk, Stock(services.desk.generation())
        for _ in warming(desk.generation()):  # as `serve` does
            pass
        recipe.ask(bench.requests("topic")[0].text)
        for case in bench.cases:
            thread = desk.thread_of(case.get("history", []))
            systems = {"copom": partial(desk.ask, thread=thread), "stock": recipe.ask}
            for name, ask in systems.items():
                start = time.perf_counter()
                reply = ask(case["question"])
                seconds[name].append(time.perf_counter() - start)
                reply = reply if name == "stock" else reply.to_json()
                right[name] += verdict(case, reply, bench.source, name == "stock") == "right"
    yield "System", f"Right of {len(bench.cases)}", "Median", "p95"
    for name, label in (("stock", "Stock recipe, scored leniently"), ("copom", "copom")):
        yield label, right[name], ms(median(seconds[name])), ms(p95(seconds[name]))
    ratios = (measure(seconds["stock"]) / measure(seconds["copom"]) for measure in (median, p95))
    yield "Times faster", "", *(f"{ratio:.1f}" for ratio in ratios)


def features(bench):
    """Cold is a first use right after `serve` is ready; the rest come once it has read ahead."""
    installation, cells = bench.indexed, defaultdict(list)

    def time_each(serve, seconds, repeats=None):
        cold = {feature: seconds(bench.requests(feature)[0]) for feature in FEATURES}
        serve.wait_until_read_ahead()
        for feature in FEATURES:
            warm = list(map(seconds, bench.requests(feature)[1:][:repeats]))
            times = (cold[feature], median(warm), max(warm))
            cells[feature].append(" / ".join(f"{1000 * each:,.0f}" for each in times))

    with TimedSlack() as slack, installation.serving(**slack.environment) as serve:
        time_each(serve, slack.seconds)
    with installation.serving() as serve:
        time_each(serve, partial(http_seconds, serve))
    with installation.serving() as serve:
        time_each(serve, lambda request: installation.run(*request).seconds, repeats=2)
    ways = ("Slack", "HTTP", "Command beside `serve`")
    yield "Cold / median / slowest, in ms", *ways, "Command alone"
    for feature in FEATURES:
        yield feature, *cells[feature], s(installation.run(*bench.requests(feature)[0]).seconds)


def operations(bench):
    """Starting and re-indexing. Every vector, the new ata's too, comes from the cache."""
    newest = f"atas/{bench.corpus.latest:03}.json"
    source = bench.scratch / "growing-source"
    shutil.copytree(bench.source, source, copy_function=shutil.copyfile)
    (source / newest).unlink()
    installation = Installation(bench.scratch / "growing", source)
    yield "Operation", "Time", "Resident", "Peak"
    helps = [installation.run("--help").seconds for _ in range(5)]
    yield "`copom --help`", s(median(helps)), "", ""
    installation.build_ungated()
    run = installation.run("reindex")
    yield "Unchanged re-index, alone", s(run.seconds), "", mb(run.peak_mb)
    with TimedSlack() as slack, installation.serving(**slack.environment) as serve:

        def row(name, took=""):
            return name, took, mb(serve.resident_mb), mb(serve.peak_mb)

        yield row("`serve`, until ready", s(serve.start_seconds))
        yield row("Then, until it has read ahead", s(serve.wait_until_read_ahead()))
        start = time.perf_counter()
        serve.http.get("/themes").raise_for_status()
        yield row("The first `/themes`", s(time.perf_counter() - start))
        for when in ("first", "second"):
            run = installation.run("gap", "--json", f"21-{bench.corpus.latest}")
            yield row(f"`gap --json` of every meeting, the {when} time", s(run.seconds))
        for case in bench.cases:
            serve.ask(case["question"])
        yield row(f"`serve`, after {len(bench.cases)} questions")
        yield row("Unchanged re-index in `serve`", s(installation.run("reindex").seconds))
        shutil.copyfile(bench.source / newest, source / newest)
        run = installation.run("reindex")
        assert run.output.startswith("Swapped"), run.output
        yield row("A new ata, until live in `serve`", s(run.seconds))
        yield row("Then, until it has read ahead", s(serve.wait_until_read_ahead(2)))


def scale(bench):
    """The added atas reuse real sentences, so the builds embed next to nothing."""
    source = bench.scratch / "large-source"
    enlarge(bench.source, bench.corpus, source, bench.times)
    sizes = {"The snapshot": bench.source, f"{bench.times} times": source}
    columns = [_at_scale(bench, name, folder) for name, folder in sizes.items()]
    yield "Measure", *sizes, "Ratio"
    for name, (small, show) in columns[0].items():
        big = columns[1][name][0]
        yield name, show(small), show(big), f"{big / small:.1f}"


def _at_scale(bench, name, source):
    installation = Installation(bench.scratch / name, source)
    build = installation.build_ungated()
    documents = Corpus.parse(read_folder(source)).documents.values()
    figures = {
        "Text": (text_size(documents) / 1e6, "{:.1f} M characters".format),
        "Build, with no gate": (build.seconds, s),
        "Build, peak memory": (build.peak_mb, mb),
    }
    with installation.serving() as serve:
        figures["`serve`, until ready"] = serve.start_seconds, s
        figures["Then, until it has read ahead"] = serve.wait_until_read_ahead(), s
        for feature in FEATURES:
            seconds = [http_seconds(serve, request) for request in bench.requests(feature)]
            figures[f"{feature.capitalize()}, warm"] = median(seconds), ms
            figures[f"{feature.capitalize()}, slowest"] = max(seconds), ms
        figures["`serve`, resident"] = serve.resident_mb, mb
    figures["Topic, command alone"] = installation.run(*bench.requests("topic")[0]).seconds, s
    return figures


def soak(bench):
    """The labelled questions, over and over, through HTTP."""
    questions = cycle(case["question"] for case in bench.cases)
    yield "Questions", "Resident", "Median"
    with bench.indexed.serving() as serve:
        serve.wait_until_read_ahead()  # or its growth would look like a leak
        for asked in range(SOAK_STEP, SOAK_QUESTIONS + 1, SOAK_STEP):
            times = [serve.ask(q)["timings_ms"]["total"] for q in islice(questions, SOAK_STEP)]
            yield asked, mb(serve.resident_mb), ms(median(times) / 1000)


def first(bench):
    """A new installation whose models are converted, and whose vector cache is empty."""
    cache = bench.scratch / "cache"
    cache.mkdir()
    (cache / "models").symlink_to(Settings(_env_file=None).cache_dir / "models")
    installation = Installation(bench.scratch / "new", bench.source, COPOM_CACHE_DIR=str(cache))
    yield "Step", "Time", "Peak"
    steps = {"The first answer": bench.requests("topic")[0], "Then the full index": ["reindex"]}
    for name, arguments in steps.items():
        run = installation.run(*arguments)
        yield name, s(run.seconds), mb(run.peak_mb)


def p95(values):
    return sorted(values)[int(len(values) * 0.95)]


def ms(seconds):
    return f"{seconds * 1000:,.0f} ms"


def s(seconds):
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.0f} s"


def mb(megabytes):
    return f"{megabytes:,.0f} MB"
