help: What `stallscope diff` runs, on the tables of its two sides, named base/TABLE and new/TABLE
main_table: changes
params:
  fail_on:
    help: >-
      exit with 1 if a figure changed by more than this, such as 'duration_ns > 5%'; without % the change is
      absolute. Repeatable
    repeat: true
  match:
    help: OLD=NEW pairs a renamed kernel, by any part of each name. Repeatable
    repeat: true
  allow_removed:
    help: judge a new run that has lost most of the base's work, which otherwise passes no gate
    type: bool
analyze:
  - {use: diff, fail_on: "${fail_on}", match: "${match}", allow_removed: "${allow_removed}"}
