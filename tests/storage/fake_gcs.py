"""The part of Google Cloud Storage's XML API that obstore uses, with one bucket, `runs`.

The emulators that can be installed speak the JSON API, or ignore generations.
"""

import hashlib
import http.server
import itertools
import threading
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.objects, self.generations, self.turn = {}, itertools.count(1), threading.Lock()


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self):
        url, objects = urlsplit(self.path), self.server.objects
        bucket, _, key = unquote(url.path)[1:].partition("/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with self.server.turn:
            data, generation = objects.get(key, (None, 0))
            if bucket != "runs":
                return self.refuse(404, "NoSuchBucket", "The specified bucket does not exist.")
            if not key:
                return self.reply(200, self.listing(dict(parse_qsl(url.query))))
            if int(self.headers.get("x-goog-if-generation-match", generation)) != generation:
                return self.refuse(412, "PreconditionFailed", "A precondition did not hold.")
            if self.command == "PUT":
                objects[key] = body, next(self.server.generations)
                return self.reply(200, b"", objects[key])
            if data is None:
                return self.refuse(404, "NoSuchKey", "The specified key does not exist.")
            if self.command == "DELETE":
                del objects[key]
                return self.reply(204, b"")
            return self.reply(200, data, objects[key])

    do_GET = do_HEAD = do_PUT = do_DELETE = answer

    def listing(self, query):
        prefix, entries = query.get("prefix", ""), {}
        for key, (data, _) in sorted(self.server.objects.items()):
            name, slash, _ = key.removeprefix(prefix).partition("/")
            if slash and "delimiter" in query:
                entry = (
                    f"<CommonPrefixes><Prefix>{escape(prefix + name)}/</Prefix></CommonPrefixes>"
                )
            else:
                facts = f"<LastModified>2026-01-01T00:00:00Z</LastModified><Size>{len(data)}</Size>"
                entry = f"<Contents><Key>{escape(key)}</Key>{facts}</Contents>"
            if key.startswith(prefix):
                entries[entry] = None
        return f"<ListBucketResult>{''.join(sorted(entries))}</ListBucketResult>".encode()

    def refuse(self, status, code, message):
        self.reply(
            status, f"<Error><Code>{code}</Code><Message>{message}</Message></Error>".encode()
        )

    def reply(self, status, body, stored=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if stored:
            self.send_header("ETag", f'"{hashlib.md5(stored[0]).hexdigest()}"')
            self.send_header("x-goog-generation", str(stored[1]))
            self.send_header("Last-Modified", self.date_time_string())
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, *_):
        pass
