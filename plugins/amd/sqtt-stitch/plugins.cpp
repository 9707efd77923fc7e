#include "stitch.hpp"
#include "totals.hpp"
#include "waits.hpp"

STALLSCOPE_PLUGINS(stallscope::stitch::Stitcher, stallscope::stitch::Totals, stallscope::stitch::Waits)
