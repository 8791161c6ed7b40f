<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
<head><title>{{ site.title }}</title></head>
<body>
<outline type="rss" text="{{ site.title }}" xmlUrl="{{ base }}{{ urls.FEED }}" htmlUrl="{{ base }}{{ urls.HOME }}"/>
{% for name, feeds in groups.items() if feeds %}
<outline text="{{ name }}">
{% for feed in feeds %}
<outline type="rss" text="{{ feed.subject }}" xmlUrl="{{ base }}{{ feed.path }}" htmlUrl="{{ base }}{{ feed.page }}"/>
{% endfor %}
</outline>
{% endfor %}
</body>
</opml>
