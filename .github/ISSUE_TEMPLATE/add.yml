name: Watch a page
description: Propose a page to watch. This becomes a pull request that shows what would be kept.
title: Watch a page
body:
  - type: input
    id: url
    attributes:
      label: Page to watch
      description: Its full address. Anyone must be able to open it without logging in.
      placeholder: https://example.org/terms
    validations:
      required: true
  - type: input
    id: name
    attributes:
      label: Name to show
      description: Leave this empty to use the page's own title.
  - type: input
    id: note
    attributes:
      label: Why it matters
      description: One line, which the site shows.
  - type: dropdown
    id: every
    attributes:
      label: How often
      options: [As often as the other pages, Daily, Weekly, Monthly]
      default: 0
  - type: input
    id: select
    attributes:
      label: Part of the page
      description: A CSS selector. Most pages need none, since menus and other noise are left out anyway.
  - type: checkboxes
    id: mention
    attributes:
      label: Alerts
      options:
        - label: Mention me on GitHub when it changes
