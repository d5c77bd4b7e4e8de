from academy.reports.charts import column_chart


def test_a_charts_words_stay_text():
    assert "<b>" not in column_chart("<b>", [("<b>", 1)])


def test_a_month_has_a_named_column_for_each_day_with_a_value():
    chart = column_chart("Days", [(day, day % 2) for day in range(30)], label="Day {}".format)
    assert chart.count("<rect") == 15
    assert "<title>Day 29: 1</title>" in chart


def test_a_year_is_one_shape_with_a_step_for_each_day():
    chart = column_chart("Days", list(enumerate([3, 0, 4, *[1] * 362])), label="Day {}".format)
    # The top of the scale is 4, and SVG counts downwards.
    assert 'viewBox="0 0 365 4"' in chart
    assert f'd="M0 4V1h1V4h1V0h1{"V3h1" * 362}V4z"' in chart
    assert [day for day in range(365) if f">Day {day}<" in chart] == [0, 182, 364]
