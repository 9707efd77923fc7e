#include "stats.hpp"

STALLSCOPE_PLUGINS(stallscope::exports::StatsCsv)
