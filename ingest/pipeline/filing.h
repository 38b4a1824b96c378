/* The filing thread: it takes batches of outputs, files each batch in one transaction, and then
 * tells those who submitted. It holds the write lock only while it files. */
#pragma once

#include "ingest/pipeline/schedule.h"

/* Runs until the schedule is stopped. With no @store, it only tells. */
void news_filing_run (NewsSchedule *schedule, NewsStore *store);
