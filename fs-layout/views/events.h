#pragma once

#include "fs-layout/dir.h"

/* A directory that holds an event's items. */
NewsDir *news_event_dir_new (NewsDir *parent, const char *name, gint64 event);
