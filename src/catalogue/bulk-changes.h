/* The log of `edit --query` and `rm --query`, from which they are taken back.
 *
 * A change has a step for each field of each item that it altered, with the values before and
 * after. A step ends when it is taken back or its item is purged, and a change with its last step.
 * A fault sticks, so that the transaction cannot commit. */
#pragma once

#include "base/json.h"
#include "db/set.h"
#include "db/store.h"

/* Steps that are no corrections. The values of the second are events' numbers. */
#define NEWS_STEP_TRASH "trash"
#define NEWS_STEP_EVENT "connector"

typedef struct
{
  gint64 number;       /* 0 until its first step */
  const char *command; /* "edit" or "rm" */
  const char *query;
  const char *assignments; /* nullable */
} NewsBulkChange;

typedef struct
{
  char *field;
  char *was; /* each NULL for no correction */
  char *became;
} NewsBulkStep;

void news_bulk_note (NewsStore *store, NewsBulkChange *change, gint64 item, const char *field,
                     const char *was, const char *became);

/* The number of the last change, or 0. */
gint64 news_bulk_last (NewsStore *store);

/* The items that have steps in one change; and in any that had this command and query. */
NewsSet *news_bulk_items (NewsStore *store, gint64 change);
NewsSet *news_bulk_items_by_query (NewsStore *store, const char *command, const char *query);

/* Returns: (transfer full): NewsBulkSteps. */
GArray *news_bulk_steps (NewsStore *store, gint64 change, gint64 item);

/* Whether a later change has a step for the same field of the item. */
gboolean news_bulk_step_is_covered (NewsStore *store, gint64 change, gint64 item,
                                    const char *field);
void news_bulk_step_end (NewsStore *store, gint64 change, gint64 item, const char *field);

/* Returns: (transfer full): the changes, newest first. */
json_t *news_bulk_changes_json (NewsStore *store, GError **error);
