/* Turns what a reader process sends about a task into outputs that are checked and staged. */
#pragma once

#include "ingest/pipeline/conversation.h"
#include "ingest/pipeline/schedule.h"

#include <sys/stat.h>

/* A task while a process has it. */
typedef struct
{
  NewsTask *task;
  int fd;             /* of a file too large to carry, or -1 */
  GBytes *bytes;      /* else the input; NULL for a story */
  struct stat status; /* of the file when it was opened */
} NewsAttempt;

typedef struct
{
  NewsSchedule *schedule;
  NewsConversation conversation;
  NewsStore *store; /* NULL to stage nothing */
} NewsIntake;

/* On failure both end the task's usefulness: they set its error. */
gboolean news_attempt_open (NewsAttempt *attempt, NewsTask *task);
gboolean news_intake_output (const NewsIntake *intake, NewsAttempt *attempt, NewsReply kind,
                             NewsCursor *body);

/* Passes on what was held back until the task's end, and ends it. */
void news_intake_end (const NewsIntake *intake, NewsAttempt *attempt);

void news_attempt_clear (NewsAttempt *attempt);
