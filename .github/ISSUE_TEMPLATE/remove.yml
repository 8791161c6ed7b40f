name: Stop watching a page
description: Propose to stop checking a page. Its history stays. This becomes a pull request.
title: Stop watching a page
body:
  - type: input
    id: watch
    attributes:
      label: Watch to remove
      description: Its id, or the page's address.
    validations:
      required: true
  - type: textarea
    id: reason
    attributes:
      label: Reason
