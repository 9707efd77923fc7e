help: Runs after the inputs of every command are merged
analyze:
  - {use: summary}
