"""An author at the studio, over HTTP."""

import html
import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from academy.content.library import current_library
from academy.studio.conflicts import conflicts_in
from academy.studio.drafts import marks_of
from academy.studio.workspace import Subject, text_of

JSON = {"Accept": "application/json"}


class Author:
    def __init__(self, user):
        self.client = Client()
        self.client.force_login(user)

    def get(self, path=""):
        return self.client.get(f"/en/studio/{path}")

    def post(self, path, **fields):
        return self.client.post(f"/en/studio/{path}", fields)

    def open(self, subject_id, name="en.md", kind="lesson"):
        return Tab(self.client, f"/en/studio/{kind}s/{subject_id}/?file={name}")

    def upload(self, lesson_id, name, content):
        fields = {"image": SimpleUploadedFile(name, content)}
        return self.client.post(f"/en/studio/lessons/{lesson_id}/images/", fields, headers=JSON).json()

    def resolve(self, lesson_id, choice):
        key = conflicts_in(workspace(lesson_id))[0].key
        return self.post(f"lessons/{lesson_id}/changes/resolve/", key=key, choice=choice)

    def rename(self, lesson_id, **changes):
        initial = self.get(f"lessons/{lesson_id}/rename/").context["form"].initial
        hidden = {f"initial-{name}": value for name, value in initial.items()}
        return self.post(f"lessons/{lesson_id}/rename/", **initial | hidden | changes)


class Tab:
    """One open editor, which posts as the page's script does."""

    def __init__(self, client, address):
        self.client, self.address = client, address
        context = client.get(address).context
        self.text, self.seen, self.tab = context["text"], context["seen"], context["tab"]
        self.marks = marks_of(context["workspace"])

    def save(self, text, **fields):
        self.text = text
        return self.press("save", text=text, **fields)

    def append(self, words):
        return self.save(f"{self.text}\n{words}\n")

    def replace(self, old, new):
        assert old in self.text
        return self.save(self.text.replace(old, new, 1))

    def press(self, action, *, lose_reply=False, **fields):
        fields = {"action": action, "seen": self.seen, "tab": self.tab, "draft_seen": self.marks, **fields}
        reply = self.client.post(self.address, fields, headers=JSON).json()
        if "error" in reply or lose_reply:
            return reply
        if reply["rewritten"] is not None:
            self.text, self.seen = reply["rewritten"], reply["seen"]
        elif reply["saved"]:
            self.seen = reply["seen"]
        return reply

    def publish(self):
        """What the page then says."""
        return self.press("publish")["parts"]["report"]


def fields_of(response):
    """The values of the inputs in a page's main part."""
    inputs = re.findall(r'<input [^>]*?name="([^"]+)" value="([^"]*)"', response.text.partition("<main")[2])
    return {name: html.unescape(value) for name, value in inputs}


def workspace(subject_id, kind="lesson"):
    return Subject(current_library(), kind, subject_id).read()


def drafted(lesson_id, name="en.md"):
    return text_of(workspace(lesson_id).files[name])


def history_of(lesson_id, name="en.md"):
    store = workspace(lesson_id).subject.store
    return [text_of(store.files_of(version).get(name)) for version in store.versions()]


def as_a_learner(lesson_id, language="en"):
    return Client().get(f"/{language}/l/{lesson_id}/", follow=True)


def snapshot(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
