import re
import shutil
import socket
import subprocess
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from sqlalchemy import event

import gridmill
from gridmill.dashboard.app import create_app
from gridmill.dashboard.board import board
from tests.query import samples
from tests.query.samples import COMMAND, NAME, SEQ, call
from tests.support.datasets import missing
from tests.support.servers import PASSWORD, Postgres


@contextmanager
def client_of(db, hosts=()):
    app = create_app(db, hosts)
    with closing(app.extensions["gridmill"]):
        yield app.test_client()


@pytest.fixture
def client(mill):
    with client_of(mill.database.setting) as made:
        yield made


def listed(page):
    return [int(seq) for seq in re.findall(r'"n"><a href="/jobs/\d+/results/(\d+)"', page.text)]


def test_every_page_escapes_users_text(client):
    paths = ["/", "/jobs/1", "/jobs/3", "/jobs/1/results?from_seq=290"]
    paths += [f"/jobs/1/results/{seq}" for seq in (1, 2, 13, *SEQ.values())]
    for path in paths:
        page = client.get(path)
        assert page.status_code == 200, path
        assert page.text.count("<script") == 1
        assert page.text.replace("\n", "").isprintable()
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_results_are_filtered_and_paged(client, mill):
    found, path = [], "/jobs/1/results?max_clues=26&minimal=no&min_guesses="
    while path:
        page = client.get(path)
        found += listed(page)
        link = re.search('href="([^"]*)">Next page', page.text)
        path = link and link[1].replace("&amp;", "&")
    assert found == samples.seqs(mill, 1, max_clues=26, minimal=False)
    assert len(found) > 100
    assert listed(client.get("/jobs/1/results?answer=wrong")) == [SEQ["wrong"], SEQ["odd_answer"]]
    hardest = samples.seqs(mill, 1, sort="hardest", limit=50)
    assert listed(client.get("/jobs/1/results?sort=hardest")) == hardest


def test_a_bad_request_gets_a_reason(client):
    for path, code in {
        "/jobs/9": 404,
        f"/jobs/{10**30}": 404,
        "/jobs/1/results/0": 404,
        "/jobs/1/results/999": 404,
        f"/jobs/1/results/{2**63 - 1}": 404,
        "/jobs/1/results?status=<script>": 400,
        "/jobs/1/results?min_clues=x": 400,
        "/jobs/3/results?grade=beyond": 400,
    }.items():
        page = client.get(path)
        assert (page.status_code, page.text.count("<script")) == (code, 1), path
    assert client.post("/").status_code == 405


def test_the_front_page_never_reads_results(client):
    statements = []
    engine = client.application.extensions["gridmill"].reader().database.engine
    event.listen(engine, "before_cursor_execute", lambda _, __, sql, *rest: statements.append(sql))
    client.get("/")
    assert statements
    assert not any("results" in statement for statement in statements)


def test_only_its_own_names_are_answered(on_sqlite):
    with client_of(on_sqlite.database.name, ["Mill.example:8080"]) as client:

        def code(host, path="/"):
            return client.get(path, environ_overrides={"HTTP_HOST": host}).status_code

        for host in ("localhost:9", "127.0.0.1", "[::1]:8080", "mill.example"):
            assert code(host) == 200
        for host in ("", "other.example", "localhost.example", "localhost:1@x.example", "0.0.0.0"):
            assert code(host) == code(host, "/health") == code(host, "/static/live.js") == 403


def test_a_database_may_come_late_and_be_replaced(tmp_path, files):
    with client_of(db := tmp_path / "late.db") as client:
        assert (client.get("/health").status_code, client.get("/jobs/1").status_code) == (200, 503)
        assert not list(tmp_path.iterdir())
        for name in ("first", "second"):
            for file in tmp_path.iterdir():
                file.unlink()
            with gridmill.Mill(db) as mill:
                mill.enqueue(files / "other.txt", options=gridmill.JobOptions(name))
            assert name in client.get("/jobs/1").text


def test_it_outlasts_an_outage_of_postgres_and_shows_no_password(files):
    with closing(Postgres()) as server, client_of(db := server.new_database()) as client:
        assert client.get("/").status_code == 503
        with gridmill.Mill(db) as mill:
            mill.enqueue(files / "other.txt")
        assert client.get("/").status_code == 200
        server.stop()
        page = client.get("/")
        assert (page.status_code, client.get("/health").status_code) == (503, 200)
        assert PASSWORD not in page.text
        server.start()
        assert "other.txt" in client.get("/").text


def test_a_port_that_is_taken_is_one_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:  # noqa: SIM117
        with pytest.raises(gridmill.InputError, match="another --port"):
            call(tmp_path / "gridmill.db", "dashboard", "--port", taken.getsockname()[1])


def test_an_answer_that_changes_a_given_is_marked_there():
    top = board("12" + "." * 79, "13" + "." * 79)[0]
    assert top[:3] == [("1", True, False), ("3", False, True), ("", False, False)]


@contextmanager
def started(*words):
    with subprocess.Popen(
        [*COMMAND, *map(str, words)], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def page():
    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    program = next(filter(None, programs), None) or missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program).new_page()


def test_chromium_follows_a_job_while_it_runs(page, files, tmp_path):
    db, patient = tmp_path / "gridmill.db", {"timeout": 90_000}
    requests, surprises = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("dialog", surprises.append)
    page.on("pageerror", surprises.append)

    def in_two_halves():
        """The second comes only once the page has shown some of the first as done."""
        yield from samples.puzzles(500, 8) * 40
        expect(page.locator("#jobs .badge").first).to_have_text("loading", **patient)
        expect(page.locator("#jobs .so-far").first).not_to_have_text("0", **patient)
        expect(page.locator("#workers tr")).to_have_count(2)
        yield from samples.puzzles(500, 9)

    with started("dashboard", "--port", 0, "--db", db) as server, gridmill.Mill(db) as mill:
        page.goto(url := server.stdout.readline().strip())
        expect(page.locator("h1")).to_have_text("Waiting for the database")
        mill.enqueue(files / "mixed.csv", options=gridmill.JobOptions(NAME))
        mill.run(in_two_halves(), options=gridmill.JobOptions(chunk_size=2_000), workers=1)
        mill.run(files / "mixed.csv")
        expect(page.locator("#jobs .so-far")).to_have_text(["20,500", "312"], **patient)
        expect(page.locator("#jobs .badge")).to_have_text(["done", "done"], **patient)

        page.get_by_role("link", name="<script>alert(1)</script>\\x1b[31m[red]").click()
        expect(page.locator(".histogram")).to_have_count(3)
        page.get_by_role("link", name="Results").click()
        page.get_by_label("Status").select_option("invalid")
        page.get_by_role("button", name="Filter").click()
        expect(page.locator("#results .cells")).to_have_count(1)
        page.locator("#results .cells").click()
        expect(page.locator(".board .clash")).to_have_text(["5", "5"])
        page.goto(f"{url}jobs/1/results/1")
        expect(page.locator(".board .given")).to_have_count(26)
        expect(page.locator(".board .filled")).to_have_text([re.compile("[1-9]")] * 55)
        expect(page.locator("#facts")).to_contain_text("<script>alert(2)</script>")
    assert not surprises
    assert all(request.startswith(url) for request in requests)
