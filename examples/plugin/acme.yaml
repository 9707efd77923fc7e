help: Explain profiles of the Acme A1, a made-up chip
params:
  clock: {help: the chip's clock in MHz, type: number}
read:
  - {use: acme, clock_mhz: "${clock}"}
analyze:
  - {use: derive, table: counters, columns: {working: cycles - waiting}}
