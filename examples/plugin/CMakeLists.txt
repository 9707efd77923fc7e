cmake_minimum_required(VERSION 3.22)
project(acme LANGUAGES CXX)

find_package(stallscope REQUIRED)
stallscope_add_plugin(acme acme.cpp PIPELINES acme.yaml)
