- id: twin-mismatch
  level: error
  summary: A record does not have the layout of the one that it stands for
  explanation: |
    A spec says that this record is the twin of another: a compat_ struct that repeats a 32-bit
    layout, or a private copy of someone else's struct. A member lies elsewhere, has another width
    or sign, or is missing. The code that reads the twin then takes the wrong bytes, or widens a
    value in the wrong way, and nothing else would notice.

    Mend the twin, or let 'abiparity gen compat' write it. If the member only has another name,
    list it under the twin's 'members'.

- id: unmatched-twin
  level: error
  summary: A twin names a record or an ABI that the run does not have
  explanation: |
    The spec's claim could not be checked, because no header declares one of its two records, or
    no pair has its ABIs. This fails so that a rename cannot switch the check off.

    Give the records' present names, and list their headers and pairs in the spec.
