help: Split a unified AMD panel file into panels for each architecture, counter sets, descriptions and hashes
params:
  root:
    help: folder that holds utils/unified_config.yaml, or unified.yaml
    type: path
    positional: true
    required: true
  header:
    help: comment line that starts each file
  sets_header:
    help: comment line that starts each counter sets file
  sections:
    help: sections of the descriptions file, as a table of section and table_id (default is one for each table)
    type: path
  all_descriptions:
    help: give each section all descriptions of its panel, and write no counter sets, as AMD's earlier splitter did
    type: bool
  check:
    help: write nothing, and exit with 1 if a file on disk is stale
    type: bool
read:
  - use: amd-split
    path: "${root}"
    header: "${header}"
    sets_header: "${sets_header}"
    sections: "${sections}"
    all_descriptions: "${all_descriptions}"
    check: "${check}"
main_table: split_files
