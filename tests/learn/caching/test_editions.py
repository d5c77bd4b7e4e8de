from academy.learn.caching import editions
from tests.content.support import edit


def test_a_page_in_heavy_demand_notices_an_edit_a_moment_later(lessons_dir, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(editions, "monotonic", lambda: now[0])
    looks = editions.Editions()
    (before,) = {looks.of("basics", "divide") for _ in range(50)}

    edit(lessons_dir / "basics/02-divide/en.md", "Dividing by zero", "Dividing")
    during = looks.of("basics", "divide")
    now[0] += 0.15

    assert during == before
    assert looks.of("basics", "divide") != before


def test_any_other_page_notices_at_once(lessons_dir):
    looks = editions.Editions()
    before = looks.of("basics", "divide")

    edit(lessons_dir / "basics/02-divide/en.md", "Dividing by zero", "Dividing")

    assert looks.of("basics", "divide") != before
