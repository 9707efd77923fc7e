help: Say why kernels are slow on the Acme A1
extends: acme
analyze:
  - {use: acme-waits}
  - {use: diagnose}
