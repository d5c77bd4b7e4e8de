from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy
from hypothesis import given, settings
from hypothesis import strategies as st

from academy.reports.markup import markup, markup_each

texts = st.text("<>&\"'{}añ ")
values = texts | texts.map(mark_safe) | texts.map(gettext_lazy) | st.integers() | st.none()


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(values, values), min_size=1, max_size=3))
def test_markup_gives_what_django_gives(rows):
    template = '<a title="{}">{}</a>'
    assert markup(template, *rows[0]) == format_html(template, *rows[0])
    assert markup_each(template, rows, " ") == format_html_join(" ", template, rows)
