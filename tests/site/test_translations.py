import gettext

import pytest
from babel.messages import Catalog

from academy.site import catalogues
from scripts.lib import messages


@pytest.mark.parametrize("area", messages.AREAS)
def test_every_string_has_spanish_with_the_same_placeholders(area):
    assert list(messages.problems_in(messages.catalogue_of(area))) == [], f"Run scripts/messages {area}"


@pytest.mark.parametrize(
    ("english", "spanish", "problem"),
    [
        ("Run", "", "untranslated"),
        (("%(n)s life", "%(n)s lives"), ("%(n)s vida", ""), "untranslated"),
        ("Hello, %(name)s", "Hola, %(nombre)s", "placeholders differ"),
        ("<b>Now</b>", "Ahora", "placeholders differ"),
    ],
)
def test_a_faulty_translation_is_reported(english, spanish, problem):
    catalogue = Catalog(locale="es")
    catalogue.add(english, spanish)
    [report] = messages.problems_in(catalogue)
    assert report.startswith(problem)


def test_the_areas_are_compiled_into_one_catalogue(tmp_path):
    sources = tmp_path / "locale"
    (sources / "es").mkdir(parents=True)
    (sources / "es" / "a.po").write_text('msgid "Year"\nmsgstr "Año"\n', encoding="utf-8")
    before = catalogues.compiled_folder(sources, tmp_path)
    (sources / "es" / "b.po").write_text(
        'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'
        'msgid "Year"\nmsgstr ""\n\nmsgid "life"\nmsgid_plural "lives"\nmsgstr[0] "vida"\nmsgstr[1] "vidas"\n'
    )
    folder = catalogues.compiled_folder(sources, tmp_path)

    catalogues.compile_catalogues(sources, folder)

    spanish = gettext.translation("django", folder, ["es"])
    assert folder != before
    assert spanish.gettext("Year") == "Año"
    assert spanish.ngettext("life", "lives", 2) == "vidas"
