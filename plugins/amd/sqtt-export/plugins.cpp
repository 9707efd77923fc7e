#include "perfetto.hpp"
#include "stats.hpp"

STALLSCOPE_PLUGINS(stallscope::exports::StatsCsv, stallscope::exports::Perfetto)
