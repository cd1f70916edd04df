"""Crawl a loopback site made from the corpus, kill the crawl halfway, resume it, and compare the tables.

    python -m benchmarks.crawl_resume $CORPUS [--pages 1000] [--jobs 2]

With --dask, also compare a two-worker Dask cluster with one process, on the same pages in WARC archives.
"""

import argparse
import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.sources.support import Reply, Site, record

FAN_OUT = 8
ARCHIVES = 10
# Whatever would lead the crawler away from the loopback site, or stop it from following the added links.
OWN_LINKS = re.compile(rb"\b(href|src|http-equiv)\b|@import|nofollow|name=.?robots", re.I)


def read_pages(corpus: Path, count: int) -> list[bytes]:
    files = sorted((corpus / "web" / "docs").glob("*.html.gz"))[:count]
    pages = [OWN_LINKS.sub(b"x", gzip.decompress(file.read_bytes())) for file in files]
    for number, page in enumerate(pages):
        children = range(number * FAN_OUT + 1, min((number + 1) * FAN_OUT + 1, len(pages)))
        pages[number] = b"".join(b'<a href="/%d"></a>' % child for child in children) + page
    return pages


def start(*arguments: object) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "tablecrf", "extract", "--quiet", *map(str, arguments)]
    return subprocess.Popen(command, env={**os.environ, "NO_PROXY": "*", "no_proxy": "*"})


def finish(name: str, output: Path, *arguments: object) -> bytes:
    began = time.monotonic()
    _, status, usage = os.wait4(start("-o", output, *arguments).pid, 0)
    if status:
        sys.exit(f"{name}: failed")
    tables = output.read_bytes()
    count, seconds = tables.count(b"\n"), time.monotonic() - began
    print(f"{name}: {count:,} tables in {seconds:.1f} s, peak {usage.ru_maxrss // 1024} MB", flush=True)
    return tables


def resumes_to_the_same_tables(pages: list[bytes], folder: Path, jobs: int) -> bool:
    with Site() as site:
        site.pages = {
            f"/{number}": Reply(page, content_type="text/html") for number, page in enumerate(pages)
        }
        crawl = [f"{site.url}/0", "--crawl", "--delay", 0, "--max-pages", len(pages), "--jobs", jobs]
        unbroken = finish("unbroken", folder / "unbroken.jsonl", *crawl)
        reached = len(site.pages.keys() & set(site.paths))
        site.hits.clear()
        process = start("-o", folder / "resumed.jsonl", *crawl)
        while len(site.hits) < len(pages) // 2 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
        process.wait()
        print(f"killed after {len(site.hits)} requests", flush=True)
        resumed = finish("resumed", folder / "resumed.jsonl", *crawl)
        again = sum(path in site.pages for path in site.paths) - reached
    print(f"pages reached: {reached}; fetched twice: {again}")
    return resumed == unbroken and reached == len(pages) and again <= 1


def cluster_gives_the_same_tables(pages: list[bytes], folder: Path) -> bool:
    from distributed import LocalCluster

    archives = [folder / f"{part}.warc.gz" for part in range(ARCHIVES)]
    for number, page in enumerate(pages):
        with archives[number % ARCHIVES].open("ab") as archive:
            archive.write(
                gzip.compress(record(f"http://site.test/{number}", page, http="Content-Type: text/html"))
            )
    alone = finish("one process", folder / "alone.jsonl", *archives)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        address = cluster.scheduler_address
        return alone == finish("Dask", folder / "dask.jsonl", *archives, "--scheduler", address)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--dask", action="store_true")
    given = parser.parse_args()
    pages = read_pages(given.corpus, given.pages)
    with tempfile.TemporaryDirectory() as folder:
        same = resumes_to_the_same_tables(pages, Path(folder), given.jobs)
        same = same and (not given.dask or cluster_gives_the_same_tables(pages, Path(folder)))
    print("the same tables" if same else "DIFFERENT")
    sys.exit(not same)


if __name__ == "__main__":
    main()
