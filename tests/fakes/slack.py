"""A strict Slack on loopback: the Web API here, and Socket Mode in `slack_socket`."""

import json
import sys
import threading
import time
import uuid
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import yaml

from tests.fakes.block_kit import RejectedError, check_home, check_message, nodes
from tests.fakes.slack_socket import Envelope, FakeSocket
from tests.waiting import wait_until

MANIFEST = Path(__file__).parents[2] / "deploy" / "slack-manifest.yaml"
BOT_TOKEN, APP_TOKEN = "xoxb-fake", "xapp-fake"
CHANNEL, PRIVATE, SHARED, UNJOINED, DIRECT = "CDESK", "GDESK", "CSHARED", "CELSEWHERE", "DUSER"
_SCOPES = {
    "chat.postMessage": "chat:write",
    "chat.postEphemeral": "chat:write",
    "chat.update": "chat:write",
    "reactions.add": "reactions:write",
    "reactions.remove": "reactions:write",
    "conversations.history": "{kind}:history",
    "conversations.replies": "{kind}:history",
    "conversations.info": "{kind}:read",
}


@dataclass(frozen=True)
class Fault:
    """What to send in place of a method's reply."""

    status: int = 200
    body: str = ""
    retry_after: int | None = None
    applied: bool = False  # the call takes effect all the same
    silent: bool = False  # no reply ever comes


def error(code):
    return Fault(body=json.dumps({"ok": False, "error": code}))


def rate_limit(seconds=0):
    return Fault(429, json.dumps({"ok": False, "error": "ratelimited"}), retry_after=seconds)


class FakeSlack:
    """One workspace, whose app has the scopes in our manifest."""

    def __init__(self):
        self.now = time.time  # the clock that stamps its messages
        self.scopes = set(yaml.safe_load(MANIFEST.read_text())["oauth_config"]["scopes"]["bot"])
        self.channels = {CHANNEL, PRIVATE, SHARED, UNJOINED, DIRECT}
        self.posts = []  # the bot's messages, as they now stand
        self.private = []  # its ephemeral ones, by either route
        self.homes = {}  # each user's Home tab
        self.reactions = set()
        self.calls = Counter()
        self.outage = None  # a Fault for every call, while it is set
        self.socket = FakeSocket()
        self._faults = defaultdict(deque)
        self._hook_uses = {}
        self._last_ts = 0
        self._lock = threading.RLock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.slack = self
        self._root = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()
        self._http.shutdown()
        self._http.server_close()

    @property
    def environment(self):
        """For a process's environment, or as keywords of `Settings`."""
        url = f"{self._root}/api/"
        return {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN, "SLACK_API_URL": url}

    def fail(self, method, *faults):
        """Spoil the next calls of a method, or of "response_url"."""
        self._faults[method].extend(faults)

    def mention(self, text, *, channel=CHANNEL, user="UASKER", **fields):
        return self.event("app_mention", f"<@UBOT> {text}", channel, user, **fields)

    def direct_message(self, text, *, user="UASKER", **fields):
        return self.event("message", text, DIRECT, user, channel_type="im", **fields)

    def event(self, kind, text, channel, user, **fields):
        event = {"type": kind, "text": text, "channel": channel, "user": user, "ts": self._ts()}
        payload = {
            "type": "event_callback",
            "team_id": "TDESK",
            "event_id": uuid.uuid4().hex,
            "is_ext_shared_channel": channel == SHARED,
            "event": event | fields,
        }
        return self.socket.deliver(Envelope("events_api", payload))

    def command(self, text="", *, channel=CHANNEL, user="UASKER", channel_name="mesa"):
        payload = {
            "command": "/copom-gap",
            "text": text,
            "team_id": "TDESK",
            "channel_id": channel,
            "channel_name": channel_name,
            "user_id": user,
            "response_url": self._new_hook(channel),
        }
        return self.socket.deliver(Envelope("slash_commands", payload))

    def click(self, message, action_id, *, choose=None, user="UASKER"):
        """Press a button. `choose` is a menu option's index, or a feedback button's name."""
        (element,) = [n for n in nodes(message["blocks"]) if n.get("action_id") == action_id]
        action = {"type": element["type"], "action_id": action_id, "block_id": "b"}
        action["action_ts"] = self._ts()
        if element["type"] == "static_select":
            action["selected_option"] = element["options"][choose]
        else:
            action["value"] = (element[choose] if choose else element)["value"]
        payload = {
            "type": "block_actions",
            "team": {"id": "TDESK"},
            "user": {"id": user, "username": user.lower()},
            "channel": {"id": message["channel"]},
            "actions": [action],
            "response_url": self._new_hook(message["channel"], message),
            **({"message": message} if "ts" in message else {}),
        }
        return self.socket.deliver(Envelope("interactive", payload))

    def replies(self, envelope):
        """The bot's posts in an event's thread, after that event."""
        event = envelope.payload["event"]
        thread = event.get("thread_ts", event["ts"])
        return [m for m in self.posts if m.get("thread_ts") == thread and m["ts"] > event["ts"]]

    def reply_to(self, envelope):
        return wait_until(lambda: self.replies(envelope))[0]

    def respond(self, path, token, arguments):
        """The status, body and headers for one HTTP request, or None for silence."""
        _, route, name = path.split("/")
        method = name if route == "api" else "response_url"
        with self._lock:
            self.calls[method] += 1
            queued = self._faults[method]
            fault = self.outage or (queued.popleft() if queued else None)
            if fault is None or fault.applied:
                try:
                    if route == "api":
                        result = 200, json.dumps({"ok": True, **self._call(name, token, arguments)})
                    else:
                        result = 200, self._use_hook(name, arguments)
                except RejectedError as rejected:
                    result = (
                        (200, error(str(rejected)).body) if route == "api" else (400, str(rejected))
                    )
        if fault is None:
            return *result, {"x-oauth-scopes": ",".join(sorted(self.scopes))}
        if fault.silent:
            return None
        waiting = {} if fault.retry_after is None else {"Retry-After": str(fault.retry_after)}
        return fault.status, fault.body, waiting

    def _call(self, method, token, arguments):
        if token != (APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN):
            raise RejectedError("invalid_auth")
        if method == "apps.connections.open":
            return {"url": self.socket.new_url()}
        if method == "auth.test":
            return {"team": "Desk", "team_id": "TDESK", "user_id": "UBOT", "bot_id": "BBOT"}
        if method == "views.publish":
            check_home(arguments["view"])
            self.homes[arguments["user_id"]] = arguments["view"]
            return {}
        if method not in _SCOPES:
            raise RejectedError("unknown_method")
        channel = arguments.get("channel")
        if channel not in self.channels:
            raise RejectedError("channel_not_found")
        kind = {"C": "channels", "G": "groups", "D": "im"}[channel[0]]
        if _SCOPES[method].format(kind=kind) not in self.scopes:
            raise RejectedError("missing_scope")
        if method == "conversations.info":
            return {
                "channel": {"is_ext_shared": channel == SHARED, "is_member": channel != UNJOINED}
            }
        if channel == UNJOINED:
            raise RejectedError("not_in_channel")
        return self._in_channel(method, arguments)

    def _in_channel(self, method, arguments):
        if method.startswith("reactions."):
            return self._react(method == "reactions.add", arguments)
        if method.startswith("conversations."):
            return self._history(arguments)
        check_message(arguments, text_limit=4_000 if method == "chat.update" else 40_000)
        if method == "chat.postEphemeral":
            self.private.append(arguments)
            return {"message_ts": self._ts()}
        if method == "chat.postMessage":
            self.posts.append(arguments | {"ts": self._ts(), "bot_id": "BBOT", "user": "UBOT"})
            return {"ts": self.posts[-1]["ts"], "channel": arguments["channel"]}
        for message in self.posts:
            if (message["channel"], message["ts"]) == (arguments["channel"], arguments["ts"]):
                message.update(arguments)
                return {"ts": message["ts"]}
        raise RejectedError("message_not_found")

    def _react(self, adding, arguments):
        reaction = arguments["channel"], arguments["timestamp"], arguments["name"]
        if adding == (reaction in self.reactions):
            raise RejectedError("already_reacted" if adding else "no_reaction")
        self.reactions ^= {reaction}
        return {}

    def _history(self, arguments):
        """Two messages a page, so that a caller who doesn't follow the cursor is found out."""
        hidden = None if arguments.get("include_all_metadata") in ("1", "true") else "metadata"
        found = [
            {key: value for key, value in message.items() if key != hidden}
            for message in self.posts
            if message["channel"] == arguments["channel"]
            and message.get("thread_ts") == arguments.get("ts")
            and float(message["ts"]) > float(arguments.get("oldest", 0))
        ]
        end = int(arguments.get("cursor", 0)) + 2
        cursor = str(end) if end < len(found) else ""
        return {"messages": found[end - 2 : end], "response_metadata": {"next_cursor": cursor}}

    def _new_hook(self, channel, source=None):
        self._hook_uses[name := uuid.uuid4().hex] = deque([(channel, source)] * 5)
        return f"{self._root}/hooks/{name}"

    def _use_hook(self, name, body):
        if not self._hook_uses[name]:
            raise RejectedError("used_url")
        if not body.get("delete_original"):
            check_message(body)
        channel, source = self._hook_uses[name].pop()
        # A reply to a click takes the place of the message clicked unless it says otherwise.
        if source and (body.get("delete_original") or body.get("replace_original", True)):
            source["deleted"] = True
        if not body.get("delete_original"):
            self.private.append(body | {"channel": channel})
        return "ok"

    def _ts(self):
        with self._lock:
            self._last_ts = max(self._last_ts + 1, int(self.now() * 10**6))
            return f"{self._last_ts // 10**6}.{self._last_ts % 10**6:06}"


class _Server(HTTPServer):
    """One request at a time: a call that its caller gave up on takes effect before the next."""

    request_queue_size = 128

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.unanswered = []

    def shutdown_request(self, request):
        if request not in self.unanswered:
            super().shutdown_request(request)

    def server_close(self):
        for request in self.unanswered:
            request.close()
        super().server_close()

    def handle_error(self, request, client_address):
        """A caller that gave up waiting is no fault of the fake's."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        url = urlsplit(self.path)
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_json = raw and "json" in self.headers.get("Content-Type", "")
        arguments = json.loads(raw) if is_json else dict(parse_qsl(f"{raw}&{url.query}"))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if (response := self.server.slack.respond(url.path, token, arguments)) is None:
            self.server.unanswered.append(self.request)
            return
        status, body, headers = response
        self.send_response(status)
        for name, value in {"Content-Length": len(body.encode()), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
