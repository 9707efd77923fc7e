cmake_minimum_required(VERSION 3.22)
project(acme LANGUAGES CXX)

find_package(stallscope REQUIRED)
stallscope_add_plugin(acme acme.cpp PIPELINES acme.yaml)
stallscope_add_plugin(acme-waits acme_waits.cpp PIPELINES acme-why.yaml)

enable_testing()
stallscope_add_test(waits PIPELINE test/waits.yaml INPUT test/given TABLE suspects EXPECTED test/expected.csv)
