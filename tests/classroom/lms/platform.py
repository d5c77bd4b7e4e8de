"""An LMS on loopback. Its side of the protocol is lti1p3platform's, which shares no code with the site's library."""

import json
import threading
from dataclasses import dataclass, field
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService

from academy.accounts.models import Platform

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"


@cache
def key_pair(owner):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()


@dataclass
class Person:
    id: str
    name: str = ""
    email: str = ""
    role: str = "Learner"


@dataclass
class Click:
    person: Person
    # The index of one of the course's links. With none, a teacher is adding a link.
    link: int | None
    claims: dict = field(default_factory=dict)


class Lms(LTI1P3PlatformConfAbstract):
    """One course, whose links and gradebook are `links` and `scores`."""

    def init_platform_config(self, tool):
        self.links, self.scores, self.clicks, self.received = [], {}, [], []
        # Statuses to answer with, by a path or by a learner's id.
        self.refusals, self.context_id, self.token_seconds = {}, "course-1", 300
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.lms, self.url = self, f"http://127.0.0.1:{self.server.server_port}"
        private, public = key_pair("platform")
        self._registration = (
            Registration()
            .set_iss(self.url)
            .set_client_id("academy")
            .set_deployment_id("1")
            .set_oidc_login_url(f"{tool}/lti/login/")
            .set_launch_url(f"{tool}/lti/launch/")
            .set_deeplink_launch_url(f"{tool}/lti/launch/?choose")
            .set_tool_key_set_url(f"{tool}/lti/keys/")
            .set_platform_private_key(private)
            .set_platform_public_key(public)
        )

    def get_registration_by_params(self, **params):
        return self._registration

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()

    @property
    def settings(self):
        """What an admin copies into the site."""
        urls = {"auth_url": f"{self.url}/auth", "token_url": f"{self.url}/token", "key_set_url": f"{self.url}/keys"}
        return {"name": "Campus", "issuer": self.url, "client_id": "academy", "deployment_ids": "1", **urls}

    def register(self):
        private, public = key_pair("site")
        return Platform.objects.create(**self.settings, private_key=private, public_key=public)

    def login_url(self, person, link=None, **claims):
        """Where a click on a link, or on "Add a link", sends the browser."""
        self.clicks.append(Click(person, link, claims))
        login = _Login(None, self)
        login.set_lti_message_hint(hint=str(len(self.clicks) - 1))
        return (login.set_deeplinking_launch_url() if link is None else login).initiate_login(person.id)

    def launch_fields(self, query):
        click = self.clicks[int(query["lti_message_hint"])]
        launch = _Launch(_Request({"get_data": query}), self).set_id_token_expiration(self.token_seconds)
        launch.set_user_data(click.person.id, [ROLE + click.person.role], click.person.name, click.person.email)
        launch.set_launch_context_claim(self.context_id, context_title="Protocols 101")
        if click.link is None:
            launch.set_dl(f"{self.url}/links", extra_data="sent back")
        else:
            launch.set_resource_link_claim(f"link-{click.link}")
            launch.set_custom_parameters_claim(self.links[click.link].get("custom", {}))
            launch.set_ags(f"{self.url}/columns", f"{self.url}/columns/{click.link}?type_id=1")
        launch.set_extra_claims(click.claims)
        return launch.lti_launch()

    def marks(self, link=0):
        return {user: score.get("scoreGiven") for (column, user), score in self.scores.items() if column == link}


class _Request(Request):
    def build_metadata(self, request):
        return request


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class _Gradebook(AssignmentsGradesService):
    find_lineitems = find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None

    def update_score(self, line_item_id, score):
        lms, key = self.platform_config, (int(line_item_id), score["userId"])
        if key in lms.scores and score["timestamp"] <= lms.scores[key]["timestamp"]:
            return UpdateScoreStatus.OLD_TIMESTAMP
        lms.scores[key] = score
        return UpdateScoreStatus.SUCCESS


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        lms, url = self.server.lms, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if url.path == "/keys":
            self.reply(json.dumps(lms.get_jwks()))
        elif url.path == "/auth":
            fields = lms.launch_fields(query)
            inputs = "".join(f'<input type="hidden" name="{n}" value="{fields[n]}">' for n in ("id_token", "state"))
            form = f'<form method="post" action="{fields["launch_url"]}">{inputs}</form>'
            self.reply(f"{form}<script>document.forms[0].submit()</script>")
        else:
            self.reply(f'<iframe title="Tool" width="700" height="600" src="{escape(query.get("src", ""))}"></iframe>')

    def do_POST(self):
        lms, path = self.server.lms, urlsplit(self.path).path
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        lms.received.append(path)
        if path in lms.refusals:
            self.reply("Down for maintenance", lms.refusals[path])
        elif path == "/token":
            self.reply(json.dumps(lms.get_access_token(dict(parse_qsl(body)))))
        elif path == "/links":
            lms.links += lms.validate_deeplinking_resp(dict(parse_qsl(body)))
            self.reply("The link is added.")
        elif (score := json.loads(body))["userId"] in lms.refusals:
            self.reply("Not in this course", lms.refusals[score["userId"]])
        else:
            request = _Request({"method": "POST", "headers": self.headers, "json": score})
            gradebook = _Gradebook(request, lms, f"{lms.url}/columns")
            self.reply("", gradebook.handle_resp(gradebook.handle_update_score, line_item_id=path.split("/")[2]).code)

    def reply(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args):
        pass
