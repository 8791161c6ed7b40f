name: Subscribe to a page
description: Be mentioned on GitHub, with the diff, when a watched page changes. This becomes a pull request.
title: Subscribe to a page
body:
  - type: markdown
    attributes:
      value: This is for the GitHub account that you are using now. Others can read what you write here.
  - type: input
    id: watch
    attributes:
      label: Watch to follow
      description: Its id, or the page's address.
    validations:
      required: true
  - type: dropdown
    id: when
    attributes:
      label: Mention me
      options: [At each change, No longer]
      default: 0
