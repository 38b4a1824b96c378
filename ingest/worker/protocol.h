/* What the pipeline and a reader process say to each other.
 *
 * The pipeline sends requests and then RUN. The process answers them in order, each with any
 * number of outputs and one END, and reads nothing more until it has answered them all. */
#pragma once

#include "ingest/read/reader.h"
#include "ingest/worker/channel.h"

/* The process's end of the socket. */
#define NEWS_WORKER_FD 3

/* Sanitizers need more of the system than readers do, and report on stderr. */
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
#define NEWS_SANITIZED 1
#elif defined __has_feature
#define NEWS_SANITIZED (__has_feature (address_sanitizer) || __has_feature (thread_sanitizer))
#else
#define NEWS_SANITIZED 0
#endif

/* Larger bytes come back as a file in the process's scratch folder. */
#define NEWS_MAX_CARRIED_BYTES (4 * 1024 * 1024)

typedef enum
{
  NEWS_REQUEST_CONFIGURE, /* aliases, then keys and values; answered by END */
  NEWS_REQUEST_READ,      /* description, NewsReadFlags, then the bytes unless IN_FILE */
  NEWS_REQUEST_ANALYSE,   /* a packed story */
  NEWS_REQUEST_RUN,
} NewsRequest;

typedef enum
{
  NEWS_READ_IN_FILE = 1 << 0,      /* the bytes are in an attached file */
  NEWS_READ_DECLINE_SLOW = 1 << 1, /* answer SLOW in place of END for sound and video */
} NewsReadFlags;

typedef enum
{
  NEWS_REPLY_RECORD,  /* whether it is its file's only one, a NewsSharing, a packed story */
  NEWS_REPLY_REFUSAL, /* name, line, reason, payload */
  NEWS_REPLY_DEFER,   /* description, payload */
  NEWS_REPLY_ALIVE,
  NEWS_REPLY_SLOW,
  NEWS_REPLY_END, /* a message and an error code, or no message */
} NewsReply;

/* Stories in a row may have one original, which is then sent and staged for two of them only. */
typedef enum
{
  NEWS_SHARING_NONE,
  NEWS_SHARING_BEGINS,  /* the second: its original is to be kept */
  NEWS_SHARING_GOES_ON, /* a later one, which comes without it */
} NewsSharing;

/* A payload is the name of a scratch file, or no name and then the bytes. */
#define NEWS_REPLY_FILE_PREFIX "reply-"

/* Text that may be NULL. What is taken is valid UTF-8, and the caller's. */
void news_put_text (GString *out, const char *text);
char *news_cursor_text (NewsCursor *cursor);

/* The body of an END. Both errors may be NULL; the one that is taken is the caller's. */
void news_put_error (GString *out, const GError *error);
GError *news_cursor_error (NewsCursor *cursor);

/* All of an input but its bytes, type and settings. Free what is taken with news_input_clear(). */
void news_put_description (GString *out, const NewsInput *input);
void news_cursor_description (NewsCursor *cursor, NewsInput *input);

/* For an input that owns its texts and bytes. */
void news_input_clear (NewsInput *input);

/* Return: (transfer full): a read-only map of the whole file. */
GBytes *news_map_file (int fd, GError **error);
GBytes *news_map_path (const char *path, GError **error);
