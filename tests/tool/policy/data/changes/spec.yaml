# A baseline lists no compatible change, unless a spec raises it.
schema: 1
rules:
  sized-growth: review
  reserved-used: review
  member-added: review
  member-wrapped: review
  flexible-array: review
  sentinel-grown: review
  name-added: review
