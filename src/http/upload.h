/* A file on its way into the inbox. It streams to the scratch folder, and moves to
 * inbox/uploads/ACCOUNT/ only when it is whole and on disk, so half a file is never filed. With a
 * folder for each account, one person's files never join another's by their stems. */
#pragma once

#include "http/request.h"

/* Checks the name and the declared size, before any of the body is read. */
NewsHttpUpload *news_upload_begin (NewsWebRequest *request, guint64 declared_size, GError **error);
void news_upload_free (NewsHttpUpload *upload);

gboolean news_upload_write (NewsHttpUpload *upload, const char *data, gsize size, GError **error);

/* Returns: (transfer full): {"file", "size_bytes"}, with its path in the inbox. */
json_t *news_upload_finish (NewsHttpUpload *upload, NewsStore *store, GError **error);

/* Returns: (transfer full): an account's folder, relative to inbox/ and rejected/. */
char *news_upload_folder (const NewsAccount *account);
