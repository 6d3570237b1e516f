"""Worker processes on real Redis and MongoDB, hosts for them, and the faults they must bear."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path

from deepweb_spiders.demo.server import serve

ROOT = Path(__file__).parents[2]


def start_worker(*arguments, spider="walker", env=None, **settings):
    """`scrapy crawl` in a process of its own, with the test spider beside the project's."""
    options = [part for pair in settings.items() for part in ("-s", "{}={}".format(*pair))]
    return subprocess.Popen(
        [sys.executable, "-m", "tests.support.walker", "crawl", spider, *arguments, *options],
        env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


@contextmanager
def hosts(sites):
    """Each site served on a loopback address of its own."""
    with ExitStack() as stack:
        yield [
            stack.enter_context(serve(site, f"127.0.0.{number}"))
            for number, site in enumerate(sites, 2)
        ]


@contextmanager
def closed_port():
    """A port of our own that refuses connections."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def slow(site, seconds):
    def answer(request):
        time.sleep(seconds)
        return site(request)

    return answer


def gaps(servers):
    """The times between two requests to one host, by the hosts' own logs, the shortest first."""
    return sorted(b.received_at - a.received_at for s in servers for a, b in pairwise(s.log))


class Fleet:
    def __init__(self, servers, store, redis, mongod=None, spider="walker", **settings):
        self.servers, self.redis, self.mongod, self.spider = servers, redis, mongod, spider
        self.settings = {"DEEPWEB_STORE": store, "REDIS_URL": redis.url, **settings}
        self.workers, self.output, self.arguments = [], "", ()

    def start(self, count=1, seeded=False):
        seeds = ["-a", "start_urls=" + ",".join(s.url for s in self.servers)] if seeded else []
        for _ in range(count):
            self.workers.append(
                start_worker(*seeds, *self.arguments, spider=self.spider, **self.settings)
            )

    def push_seeds(self):
        with self.client() as client:
            client.lpush(f"{self.spider}:start_urls", *(server.url for server in self.servers))

    def client(self):
        from redis import Redis

        return Redis.from_url(self.redis.url)

    @property
    def requests(self):
        return sum(len(server.log) for server in self.servers)

    def let_run(self, requests):
        goal = self.requests + requests
        wait_until(lambda: self.requests >= goal)

    def holders(self):
        """The workers that own a site."""
        with self.client() as client:
            jobs = client.hkeys("deepweb:frontiers")
            owners = [owner for job in jobs for owner in client.hvals(job + b":requests:owners")]
        ids = {int(owner.split(b":")[-2]) for owner in owners}
        return [worker for worker in self.workers if worker.pid in ids]

    def end(self, worker, how=None):
        if how:
            worker.send_signal(how)
        self.output += worker.communicate(timeout=600)[0]
        self.workers.remove(worker)
        return worker.returncode

    def finish(self):
        codes = [self.end(worker) for worker in list(self.workers)]
        assert not any(codes), self.output

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for worker in list(self.workers):
            self.end(worker, signal.SIGKILL)

    def kill_one(self):
        self.end(wait_until(self.holders)[0], signal.SIGKILL)

    def kill_all(self):
        count = len(self.workers)
        for worker in self.workers:
            worker.kill()
        self.__exit__()
        self.start(count)

    def interrupt_one(self):
        assert self.end(wait_until(self.holders)[0], signal.SIGINT) == 130, self.output

    def stall_one(self):
        """Until its sites have passed to others."""
        worker = wait_until(self.holders)[0]
        worker.send_signal(signal.SIGSTOP)
        wait_until(lambda: worker not in self.holders())
        worker.send_signal(signal.SIGCONT)

    def take_down(self, service, how, seconds):
        service.stop(how)
        time.sleep(seconds)
        service.start()
