read:
  - {use: tables}
analyze:
  - {use: acme-waits}
