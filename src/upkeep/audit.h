/* What the files of this folder share. */
#pragma once

#include "base/thread.h"
#include "db/db.h"
#include "db/set.h"
#include "upkeep/check.h"

typedef struct
{
  const NewsCheck *check;
  GMutex lock;
  NewsFindings *findings; /* under the lock */
} NewsAudit;

/* Thread-safe. Takes @fault's message and part. */
void news_audit_add (NewsAudit *audit, NewsFault fault);
#define news_audit_report(audit, kind, ...)                                                        \
  news_audit_add (audit, (NewsFault){ kind, g_strdup_printf (__VA_ARGS__) })

/* Turns the handle's fault, if it has one, into a finding about @what. */
void news_audit_absorb (NewsAudit *audit, NewsStore *store, NewsFaultKind kind, const char *what);

/* check-catalogue.c, check-blobs.c, check-items.c */
void news_audit_catalogue (NewsAudit *audit, NewsStore *store);
gboolean news_audit_blobs (NewsAudit *audit, NewsStore *store, GError **error);
gboolean news_audit_items (NewsAudit *audit, NewsStore *store, GError **error);

/* Only its structure, its rows' checksums, and the compressed originals and texts in it. */
gboolean news_catalogue_is_sound (NewsStore *store);

typedef struct
{
  gint64 version; /* 0 if nothing has the blob */
  char *name;     /* of the part; the caller's */
  gint64 item;
} NewsBlobUse;

/* Originals come first. */
NewsBlobUse news_blob_first_use (NewsStore *store, gint64 blob);

/* Removes the files in blobs/ that no row names. It needs the write lock, or a store at rest. */
gboolean news_blobs_remove_strays (NewsStore *store, GError **error);
