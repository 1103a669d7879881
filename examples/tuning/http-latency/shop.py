"""A small shop's one endpoint: GET /CUSTOMER lists that customer's orders, newest first."""

import gzip
import json
import random
import sqlite3
import tempfile
import threading
import tomllib
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

SETTINGS = tomllib.loads(Path("settings.toml").read_text())
CUSTOMERS = 100

_random = random.Random(1)
ORDERS = [
    (placed, _random.randrange(CUSTOMERS), _random.randrange(100, 50_000))
    for placed in range(20_000)
]


class Orders(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    database = None

    def do_GET(self):
        if self.database is None or not SETTINGS["reuse_connection"]:
            self.database = sqlite3.connect(self.server.database_file)
        rows = self.database.execute(
            "SELECT placed, cents FROM orders WHERE customer = ? ORDER BY placed DESC LIMIT ?",
            (int(self.path[1:]), SETTINGS["max_orders"]),
        )
        orders = json.dumps([{"placed": placed, "cents": cents} for placed, cents in rows])
        body = gzip.compress(orders.encode(), SETTINGS["gzip_level"])
        self.send_response(200)
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def open_shop():
    """Serve on a free local port, and give a function that fetches one customer's orders."""
    with tempfile.TemporaryDirectory() as folder, HTTPServer(("127.0.0.1", 0), Orders) as server:
        server.database_file = Path(folder, "shop.db")
        with sqlite3.connect(server.database_file) as database:
            database.execute("CREATE TABLE orders (placed, customer, cents)")
            database.executemany("INSERT INTO orders VALUES (?, ?, ?)", ORDERS)
            if SETTINGS["index"] != "none":
                database.execute(f"CREATE INDEX speed ON orders ({SETTINGS['index']})")
        threading.Thread(target=server.handle_request, daemon=True).start()
        client = HTTPConnection(*server.server_address)

        def fetch(customer):
            client.request("GET", f"/{customer}")
            return json.loads(gzip.decompress(client.getresponse().read()))

        yield fetch
        client.close()
