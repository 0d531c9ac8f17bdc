"""The part of a Qdrant server that a build and a swap use, on loopback. It can't search."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

_DONE = {"operation_id": 1, "status": "completed"}


class FakeQdrant(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.points, self.aliases, self.indexed, self.alias_changes = {}, {}, set(), []
        self.refused = None  # the ending of the paths that fail
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def result(self, path, body):
        match path.strip("/").split("/"):
            case ["aliases"]:
                return {"aliases": list(self.aliases.values())}
            case ["collections"]:
                return {"collections": [{"name": name} for name in self.points]}
            case ["collections", "aliases"]:
                self.alias_changes.append([kind for step in body["actions"] for kind in step])
                alias = body["actions"][-1]["create_alias"]
                self.aliases[alias["alias_name"]] = alias
            case ["collections", name]:
                self.points[name] = set()
            case ["collections", name, "exists"]:
                return {"exists": name in self.points}
            case ["collections", name, "index"]:
                self.indexed.add(name)
                return _DONE
            case ["collections", name, "points"]:
                self.points[name] |= {point["id"] for point in body["points"]}
                return _DONE
            case ["collections", name, "points", "count"]:
                return {"count": len(self.points[name])}
        return True


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        refused = self.server.refused and path.endswith(self.server.refused)
        result = None if refused else self.server.result(path, json.loads(body or "{}"))
        self.send_response(500 if refused else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"result": result, "status": "ok", "time": 0}).encode())

    do_POST = do_PUT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
