#include "analyzers.hpp"

STALLSCOPE_PLUGINS(stallscope::amd::Select, stallscope::amd::Panels, stallscope::amd::Compare)
