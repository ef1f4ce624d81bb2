"""These tests cover the routes, and clients that misbehave."""
import contextlib
import socket

import pytest

from tests.e2e.harness.waiting import TIMEOUT_SECONDS


def connect(agent):
    return socket.create_connection(("127.0.0.1", agent.port), timeout=TIMEOUT_SECONDS)


def read_until_closed(client):
    received = b""
    with contextlib.suppress(ConnectionResetError):
        while data := client.recv(65536):
            received += data
    return received


@pytest.mark.parametrize("path, content_type", [
    ("/metrics", "text/plain; version=0.0.4"), ("/metrics?x=1", "text/plain"), ("/", "text/"),
    ("/-/healthy", "text/plain"), ("/-/ready", "text/plain"),
])
def test_each_route_answers_before_a_log_exists(lab, log, path, content_type):
    response = lab.agent(log.path).request(path)
    assert response.status == 200
    assert response.headers["Content-Type"].startswith(content_type)


def test_other_paths_and_methods_are_refused(lab, log):
    agent = lab.agent(log.path)
    assert agent.request("/nothing").status == 404
    assert agent.request("/metrics", method="DELETE").status == 405


def test_the_telemetry_path_can_move(lab, log):
    agent = lab.agent("--web.telemetry-path", "/gc", log.path)
    assert "gclog_source_up" in agent.request("/gc").text
    assert agent.request("/metrics").status == 404


def test_the_agent_describes_itself(lab, log):
    scrape = lab.agent(log.path).scrape()
    assert scrape.value("gctail_build_info") == 1
    assert scrape.value("process_resident_memory_bytes") > 0


def test_stalled_clients_block_no_one(lab, log):
    agent = lab.agent(log.path, config={"web": {"request_timeout": "1h"}})
    with contextlib.ExitStack() as stack:
        for sent in [b"", b"GET /metr", b"GET /metrics HTTP/1.1\r\nHost: a\r\n"] * 5:
            stack.enter_context(connect(agent)).sendall(sent)
        log.start_jvm().pause()
        agent.wait_for_pauses(1)
        assert agent.stop() == 0, "stalled clients must not hold up the shutdown"


def test_a_stalled_client_is_dropped(lab, log):
    agent = lab.agent(log.path, config={"web": {"request_timeout": "200ms"}})
    with connect(agent) as client:
        client.sendall(b"GET /metr")
        assert b" 200 " not in read_until_closed(client)


@pytest.mark.parametrize("request_bytes", [
    b"GET /metrics HTTP/1.1\r\nHost: a\r\nX-Padding: " + b"a" * 200_000 + b"\r\n\r\n",
    b"GET /metrics HTTP/1.1\r\nHost: a\r\nContent-Length: 1000000000\r\n\r\n",
    b"this is not HTTP\r\n\r\n",
], ids=["huge-header", "huge-body", "not-http"])
def test_a_bad_request_is_refused_at_once(lab, log, request_bytes):
    agent = lab.agent(log.path, config={"web": {"request_timeout": "1h"}})
    with connect(agent) as client:
        with contextlib.suppress(ConnectionError):
            client.sendall(request_bytes)
        assert not read_until_closed(client).startswith(b"HTTP/1.1 2")
    assert agent.request("/-/healthy").status == 200
