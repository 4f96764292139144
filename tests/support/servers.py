"""Loopback stand-ins for a file host and for the Hugging Face hub."""

import hashlib
import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path).lstrip("/")
        self.server.requests.append((self.command, path))
        status, headers, body = self.server.answer(path)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(self.server.tamper(path, body))

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def serve(answer):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.requests = answer, []
        server.tamper = lambda path, body: body
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def serve_folder(folder):
    def answer(path):
        file = folder / path
        return (200, {}, file.read_bytes()) if file.is_file() else (404, {}, b"")

    return serve(answer)


def git_blob_id(content):
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def serve_hub(repositories):
    """`repositories` maps OWNER/NAME, or OWNER/NAME@TAG, to a folder. It may be changed."""

    def snapshot(folder):
        files = {p.name: p.read_bytes() for p in sorted(folder.iterdir())}
        return git_blob_id(b"".join(files.values())), files

    def find(repository, revision):
        for name, folder in repositories.items():
            if name.partition("@")[0] == repository:
                commit, files = snapshot(folder)
                if revision in (commit, name.partition("@")[2] or "main"):
                    return commit, files
        return None, None

    def answer(path):
        owner, name, action, *rest = path.removeprefix("api/models/").split("/")
        if action == "refs":
            tags = [n.partition("@")[2] for n in repositories if n.startswith(f"{owner}/{name}@")]
            refs = [{"name": tag, "ref": f"refs/tags/{tag}", "targetCommit": ""} for tag in tags]
            return 200, {}, json.dumps({"branches": [], "converts": [], "tags": refs}).encode()
        revision, *rest = rest
        commit, files = find(f"{owner}/{name}", revision)
        if commit is None:
            return 404, {"X-Error-Code": "RepoNotFound"}, b"{}"
        if action == "resolve":
            body = files[rest[0]]
            etag = hashlib.sha256(body).hexdigest() if len(body) > 50_000 else git_blob_id(body)
            return 200, {"X-Repo-Commit": commit, "ETag": f'"{etag}"'}, body
        if action == "tree":
            reply = [
                {"type": "file", "path": file, "size": len(body), "oid": git_blob_id(body)}
                for file, body in files.items()
            ]
        else:
            siblings = [{"rfilename": file} for file in files]
            reply = {"id": f"{owner}/{name}", "sha": commit, "siblings": siblings}
        return 200, {"Content-Type": "application/json"}, json.dumps(reply).encode()

    return serve(answer)


@contextmanager
def dead_address(listening=False):
    """A loopback URL that refuses connections or, if listening, accepts and never answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen(64)
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
