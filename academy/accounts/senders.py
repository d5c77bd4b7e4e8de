"""Tells the sandbox whose jobs a request sends, so that it can give each learner a fair share."""

from collections.abc import Callable, Iterator
from functools import partial

from django.db import connection
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

from academy.accounts.client_address import client_address
from academy.sandbox.senders import Sender, sending_as
from academy.site.middleware import Handler
from academy.site.requests import client_has_gone


def name_the_sender(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        find_sender = partial(_before_sending, request)
        with sending_as(find_sender):
            response = get_response(request)
        # The tutor runs code while it streams its reply.
        if request.method == "POST" and isinstance(response, StreamingHttpResponse):
            response.streaming_content = _streamed(iter(response), find_sender)
        return response

    return middleware


def _before_sending(request: HttpRequest) -> Sender:
    address = client_address(request)
    # Someone who has saved nothing yet is known only by their browser's cookie.
    learner = f"user {request.user.pk}" if request.user.is_authenticated else request.META.get("CSRF_COOKIE", address)
    # A full queue would otherwise hold all of PostgreSQL's pooled connections. The next query takes one again.
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
    return Sender(learner, address, partial(client_has_gone, request))


def _streamed(chunks: Iterator[bytes], find_sender: Callable[[], Sender]) -> Iterator[bytes]:
    while True:
        with sending_as(find_sender):
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk
