filter_blocks: ["2", "11.2"]
join_type: grid
