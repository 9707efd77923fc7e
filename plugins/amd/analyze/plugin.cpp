#include "analyzers.hpp"

STALLSCOPE_PLUGINS(stallscope::amd::Select, stallscope::amd::Panels, stallscope::amd::TopDown, stallscope::amd::Charts,
                   stallscope::amd::Sampling, stallscope::amd::Compare)
