- rule:
    name: A001
    message: A line is longer than 120 columns. Write it out, one element to a line.
    flags: re.MULTILINE
    patterns:
      - ^.{121,}$
