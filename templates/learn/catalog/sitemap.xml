<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">
{% for path, languages in pages %}{% for language in languages %}<url><loc>{{ origin }}/{{ language }}/{{ path }}</loc>{% for other in languages %}<xhtml:link rel="alternate" hreflang="{{ other }}" href="{{ origin }}/{{ other }}/{{ path }}"/>{% endfor %}</url>
{% endfor %}{% endfor %}</urlset>
