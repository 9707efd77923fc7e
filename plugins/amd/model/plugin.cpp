#include "analyzers.hpp"

STALLSCOPE_PLUGINS(stallscope::amd::TopDown, stallscope::amd::Charts)
