help: What `stallscope check` plans, and does not run, to validate a rule file
params:
  rules: {help: the rule file, type: path}
analyze:
  - {use: diagnose, rules: "${rules}"}
