help: What `stallscope trend` runs, on the tables of its runs, named 0/TABLE, 1/TABLE and so on
main_table: shifts
params:
  fail_on:
    help: >-
      exit with 1 if a lasting change that still stands is more than this, such as 'duration_ns > 5%'. Repeatable
    repeat: true
  match:
    help: OLD=NEW follows a kernel through a change of name, by any part of each name. Repeatable
    repeat: true
  allow_removed:
    help: judge runs that have lost most of the earlier work, which otherwise pass no gate
    type: bool
analyze:
  - {use: trend, fail_on: "${fail_on}", match: "${match}", allow_removed: "${allow_removed}"}
