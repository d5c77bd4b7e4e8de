from types import SimpleNamespace

import pytest

from academy.accounts.models import Cohort, User
from academy.progress.hints import reveal_solution, take_hint
from academy.progress.problems import report_problem
from tests.reports.support import NOW, answer_hello, check, edit_divide, june, lesson, verdict_for


@pytest.fixture
def today(monkeypatch):
    """It is the evening of 20 June 2026."""
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOW)


@pytest.fixture
def school(admin, author, today):
    """The course "basics" has hello (one question), divide and withdraw (exercises). Dates are in June.

    Ana   cohort A  1: hello right. 2: divide passed. 3: withdraw failed, passed. 4: divide failed in practice.
    Ben   cohort A  2: hello wrong, right. 18: divide failed 3 times and one syntax error; 2 hints; reports it.
    Cai   cohort B  signed up on the 5th after being a guest. 5: hello wrong; divide failed 3 times; 1 hint and
                    the solution; passed. 19 and 20: passed it again.
    Dee   cohort B  nothing.
    guest           came on the 6th. 6: divide failed 3 times.
    author          19: failed divide 3 times, answered hello, took a hint, reported it. None of it may count.
    """

    def person(name, **fields):
        return User.objects.create_user(f"{name}@example.com", display_name=name.title(), **fields)

    ana, ben, dee = person("ana"), person("ben"), person("dee")
    cai = person("cai", was_guest=True, signed_up_at=june(5))
    guest = User.objects.create_guest(created_at=june(6))
    teacher = person("teacher", is_instructor=True)
    a, b = Cohort.objects.create(name="A"), Cohort.objects.create(name="B")
    a.instructors.add(teacher)
    for cohort, user in [(a, ana), (a, ben), (b, cai), (b, dee), (a, author)]:
        cohort.enrolments.create(user=user)
    divide = lesson("divide")

    answer_hello(ana, june(1), 1)
    check(ana, "divide", june(2), "pass")
    check(ana, "withdraw", june(3), "overdraft", "pass")
    check(ana, "divide", june(4), "quotient")

    answer_hello(ben, june(2), 0)
    answer_hello(ben, june(2, 13), 1)
    stuck = check(ben, "divide", june(18), "zero", "syntax", "zero", "quotient zero")
    take_hint(ben, divide, now=june(18, 13))
    take_hint(ben, divide, now=june(18, 14))
    report = report_problem(ben, divide, "The task is <b>unclear</b>", language="en", now=june(18, 15))

    answer_hello(cai, june(5), 0)
    check(cai, "divide", june(5), "zero", "zero", "zero")
    take_hint(cai, divide, now=june(5, 13))
    reveal_solution(cai, divide, now=june(5, 13))
    for day in (5, 19, 20):
        check(cai, "divide", june(day, 14), "pass")

    check(guest, "divide", june(6), "quotient", "zero", "zero")

    check(author, "divide", june(19), "zero", "zero", "zero")
    answer_hello(author, june(19), 1)
    take_hint(author, divide, now=june(19))
    report_problem(author, divide, "From the staff", language="en", now=june(19))
    return SimpleNamespace(
        ana=ana, ben=ben, cai=cai, dee=dee, guest=guest, teacher=teacher, a=a, b=b, stuck=stuck, report=report
    )


@pytest.fixture
def eased(lessons_dir, school, monkeypatch):
    """The exercise now takes the code that used to fail both of its scenarios, which only Ben sent."""
    edit_divide(lessons_dir)

    def grade(files, source):
        return verdict_for("pass" if source.startswith(("# pass", "# quotient zero")) else "zero")

    monkeypatch.setattr("academy.progress.grader.grade", grade)


@pytest.fixture
def as_admin(client, admin, today):
    client.force_login(admin)
    return client
