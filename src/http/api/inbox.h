#pragma once

#include "base/json.h"

/* The files in the rejected folder. */
json_int_t news_rejected_count (const char *store_dir);
