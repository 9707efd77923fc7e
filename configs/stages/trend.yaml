help: What `stallscope trend` runs, on the tables of its runs, named 0/TABLE, 1/TABLE and so on
main_table: shifts
