"""No Docker engine is needed: the file is validated, and its commands run as plain processes."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from redis import Redis

from deepweb_spiders.crawl.status import read_status
from deepweb_spiders.store.open import open_store
from tests.support.commands import deepweb
from tests.support.fleet import ROOT, hosts, wait_until
from tests.support.services import program
from tests.support.walker import tree


@pytest.fixture(scope="module")
def services():
    command = [
        program("docker-compose"),
        "-f",
        ROOT / "docker-compose.yml",
        "config",
        "--format",
        "json",
    ]
    only_path = {"PATH": os.environ["PATH"]}
    return json.loads(subprocess.check_output(command, env=only_path))["services"]


def test_databases_are_kept_watched_and_private(services):
    assert "--appendonly yes" in " ".join(services["redis"]["command"])
    for name in ("redis", "mongodb"):
        assert services[name]["volumes"][0]["type"] == "volume"
        assert services[name]["healthcheck"]["test"]
        assert services["worker"]["depends_on"][name]["condition"] == "service_healthy"
    published = [port for service in services.values() for port in service.get("ports", ())]
    assert {port["host_ip"] for port in published} == {"127.0.0.1"}
    assert services["worker"].keys().isdisjoint({"ports", "container_name"})  # or it cannot scale


def test_the_image_holds_the_packages_and_does_not_run_as_root():
    recipe = (ROOT / "Dockerfile").read_text()
    copied = [
        name for line in re.findall(r"^COPY (.*) \S+$", recipe, re.M) for name in line.split()
    ]
    assert {"deepweb_spiders", "middlewares", "pipelines"} < set(copied)
    assert all((ROOT / name).exists() for name in copied)
    assert all(f"!{name}\n" in (ROOT / ".dockerignore").read_text() for name in copied)
    assert re.findall(r"^USER (\w+)", recipe, re.M) == ["crawler"]


def test_the_web_service_names_a_command_and_options_that_exist(services):
    name, *arguments = services["web"]["command"]
    usage = deepweb(*arguments, "--help").stdout
    assert name == "deepweb"
    assert all(option in usage for option in arguments if option.startswith("--"))


def test_the_workers_command_waits_for_seeds(services, mongo_url, redis_url):
    (line,) = re.findall(r"^ENV (.*)", (ROOT / "Dockerfile").read_text(), re.M)
    environment = dict(pair.split("=") for pair in line.split()) | services["worker"]["environment"]
    environment |= {"DEEPWEB_STORE": mongo_url, "REDIS_URL": redis_url, "DOWNLOAD_DELAY": "0"}
    environment["PATH"] = str(Path(sys.executable).parent)
    workers = [subprocess.Popen(services["worker"]["command"], env=environment) for _ in range(2)]
    try:
        with hosts([tree(3)] * 2) as servers, open_store(mongo_url) as store:
            wait_until(lambda: len(read_status(store, redis_url).workers) == 2)
            for count, server in enumerate(servers, 1):
                Redis.from_url(redis_url).lpush(
                    "form_finder:start_urls", "not an address", server.url
                )
                wait_until(lambda done=count: store.count("runs", {"state": "finished"}) == done)
            assert store.count("pages") == 6
        assert [worker.poll() for worker in workers] == [None, None]
        for worker in workers:
            worker.send_signal(signal.SIGTERM)
        assert [worker.wait() for worker in workers] == [130, 130]
    finally:
        for worker in workers:
            worker.kill()
