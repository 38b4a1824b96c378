/* Speech rises and falls with each syllable. So a frame counts as voiced if it is audible and well
 * above the quietest frames just before and just after it, which holds at any level of recording
 * and never for a tone, hum or hiss. Music often passes, and is left to screen.c. */
#include "ingest/speech/passages.h"

#include "base/helper.h"
#include "blobs/blobs.h"
#include "upkeep/check.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

/* Lengths are in frames. */
#define FRAME_MILLISECONDS 20
#define FRAME (NEWS_SPEECH_RATE / 1000 * FRAME_MILLISECONDS) /* samples */
#define SECOND (1000 / FRAME_MILLISECONDS)
#define LONGEST (30 * SECOND)
#define EARLIEST_CUT (22 * SECOND)
#define PAUSE 14
#define MARGIN 30 /* kept on both sides, for soft beginnings and endings */
#define REACH 20  /* within which a syllable has begun and ended */
#define ONSET 6   /* voiced in one second; fewer are a click */
#define CAPACITY (LONGEST + SECOND)

#define AUDIBLE_DECIBELS (-68)
#define SYLLABLE_DECIBELS 5
#define HIGH_PASS 0.9f /* from about 250 Hz, as rumble also rises and falls */
#define POLL_MILLISECONDS 200

struct NewsPassages
{
  GPid decoder; /* 0 once it has ended */
  int pipe;
  const gint *cancelled;
  gint64 patience; /* milliseconds */

  gint64 start; /* the millisecond of the first sample */
  gsize size;   /* in bytes */
  guint given;  /* frames of the passage last handed out */
  gint16 samples[CAPACITY * FRAME];
  float levels[CAPACITY];
  gboolean is_voiced[CAPACITY];
};

static int
open_rendition (NewsStore *store, const NewsSpeechJob *job, GError **error)
{
  const char *part = job->type == NEWS_TYPE_AUDIO ? "high.mp3" : "normal.flv";
  g_autoptr (NewsBlob) blob = news_part_open (store, job->version, part, error);
  if (blob == NULL)
    return -1;
  int fd = news_blob_fd (blob);
  if (fd >= 0)
    fd = fcntl (fd, F_DUPFD_CLOEXEC, 0);
  else
    {
      g_autofree char *scratch = news_blobs_scratch_dir (store, error);
      if (scratch == NULL)
        return -1;
      g_autofree char *path =
          g_strdup_printf ("%s/speech-%" G_GINT64_FORMAT, scratch, job->version);
      gboolean is_copied = news_part_extract (store, job->version, part, path, error);
      fd = is_copied ? open (path, O_RDONLY | O_CLOEXEC) : -1;
      unlink (path);
      if (!is_copied)
        return -1;
    }
  if (fd < 0)
    news_fail_errno (error, "Cannot open its %s", part);
  return fd;
}

NewsPassages *
news_passages_open (NewsStore *store, const NewsSpeechJob *job, const gint *cancelled,
                    GError **error)
{
  int input = open_rendition (store, job, error);
  if (input < 0)
    return NULL;
  g_autofree NewsPassages *self = g_new0 (NewsPassages, 1);
  self->start = job->heard;
  self->cancelled = cancelled;
  self->patience = 1000 * news_settings_number (news_store_settings (store), "read.timeout");

  g_autofree char *program = news_helper_path ("newsfs-pcm");
  g_autofree char *start = g_strdup_printf ("%" G_GINT64_FORMAT, job->heard);
  /* The rest of the environment may hold secrets. A leak checker cannot work in confinement. */
  g_autofree char *libraries =
      g_strconcat ("LD_LIBRARY_PATH=", g_getenv ("LD_LIBRARY_PATH") ?: "", NULL);
  g_autoptr (GError) cause = NULL;
  g_spawn_async_with_pipes_and_fds (
      NULL, (const char *[]){ program, start, NULL },
      (const char *[]){ libraries, "ASAN_OPTIONS=detect_leaks=0", NULL },
      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
      input, -1, -1, NULL, NULL, 0, &self->decoder, NULL, &self->pipe, NULL, &cause);
  close (input);
  if (cause == NULL)
    return g_steal_pointer (&self);
  news_fail (error, NEWS_ERROR_FAILED, "Cannot run the decoder: %s", cause->message);
  return NULL;
}

static gboolean
reap (NewsPassages *self)
{
  int status = 0;
  TEMP_FAILURE_RETRY (waitpid (self->decoder, &status, 0));
  self->decoder = 0;
  return status == 0;
}

void
news_passages_close (NewsPassages *self)
{
  if (self->decoder != 0 && kill (self->decoder, SIGKILL) == 0)
    reap (self);
  close (self->pipe);
  g_free (self);
}

static gboolean
fill (NewsPassages *self, GError **error)
{
  for (gint64 waited = 0; self->decoder != 0 && self->size < sizeof self->samples;)
    {
      if (g_atomic_int_get (self->cancelled))
        return news_fail (error, NEWS_ERROR_UNAVAILABLE, "It was stopped");
      if (poll (&(struct pollfd){ self->pipe, POLLIN }, 1, POLL_MILLISECONDS) <= 0)
        {
          if ((waited += POLL_MILLISECONDS) > self->patience)
            return news_fail (error, NEWS_ERROR_INVALID, "Decoding its sound takes too long");
          continue;
        }
      gssize got = TEMP_FAILURE_RETRY (read (self->pipe, (char *) self->samples + self->size,
                                             sizeof self->samples - self->size));
      if (got < 0)
        return news_fail_errno (error, "Cannot read its sound");
      if (got == 0 && !reap (self))
        return news_fail (error, NEWS_ERROR_INVALID, "Its sound cannot be decoded");
      self->size += got;
      waited = 0;
    }
  return TRUE;
}

static guint
count_frames (const NewsPassages *self)
{
  return self->size / sizeof *self->samples / FRAME;
}

static void
drop (NewsPassages *self, guint frames)
{
  self->size -= frames * FRAME * sizeof *self->samples;
  memmove (self->samples, self->samples + frames * FRAME, self->size);
  self->start += frames * FRAME_MILLISECONDS;
}

static float
quietest (const NewsPassages *self, int first, int end)
{
  float least = G_MAXFLOAT;
  for (int i = MAX (first, 0); i < MIN (end, (int) count_frames (self)); i++)
    least = MIN (least, self->levels[i]);
  return least;
}

static void
measure (NewsPassages *self)
{
  int frames = count_frames (self);
  float passed = 0, before = self->samples[0];
  for (int i = 0; i < frames; i++)
    {
      float power = 1, full_scale = 1.0f * G_MAXINT16 * G_MAXINT16;
      const gsize count = FRAME;
      for (const gint16 *at = self->samples + i * FRAME; at < self->samples + (i + 1) * FRAME; at++)
        {
          passed = HIGH_PASS * (passed + *at - before);
          before = *at;
          power += passed * passed;
        }
      passed = fabsf (passed) < 1e-3f ? 0 : passed; /* or silence turns to slow denormals */
      self->levels[i] = 10 * log10f (power / count / full_scale);
    }
  for (int i = 0; i < frames; i++)
    {
      float floor = MAX (quietest (self, i - REACH, i), quietest (self, i + 1, i + 1 + REACH));
      self->is_voiced[i] =
          self->levels[i] > AUDIBLE_DECIBELS && self->levels[i] - SYLLABLE_DECIBELS > floor;
    }
}

/* The first frame at which speech may begin, or -1. */
static int
find_onset (const NewsPassages *self)
{
  int frames = count_frames (self);
  for (int i = 0; i < frames; i++)
    {
      int voiced = 0;
      for (int j = i; self->is_voiced[i] && j < MIN (i + SECOND, frames); j++)
        voiced += self->is_voiced[j];
      if (voiced >= ONSET)
        return i;
    }
  return -1;
}

/* The middle of the quietest pause near the longest length. */
static int
find_pause (const NewsPassages *self)
{
  int best = LONGEST;
  float least = G_MAXFLOAT;
  for (int middle = EARLIEST_CUT; middle <= LONGEST - PAUSE / 2; middle++)
    {
      float sum = 0;
      for (int i = middle - PAUSE / 2; i < middle + PAUSE / 2; i++)
        sum += self->levels[i];
      if (sum <= least)
        least = sum, best = middle;
    }
  return best;
}

static int
find_end (const NewsPassages *self)
{
  int frames = count_frames (self);
  int end = frames <= LONGEST ? frames : find_pause (self);
  int last = end;
  while (last > 0 && !self->is_voiced[last - 1])
    last--;
  return MIN (last + MARGIN, end);
}

gboolean
news_passages_next (NewsPassages *self, NewsSpeechPassage *passage, GError **error)
{
  int length = 0;
  for (int unwanted = self->given;;)
    {
      drop (self, unwanted);
      if (!fill (self, error))
        return FALSE;
      measure (self);
      int onset = find_onset (self);
      if (onset < 0 && self->decoder == 0)
        break;
      unwanted = (onset < 0 ? CAPACITY - 2 * SECOND : onset) - MARGIN;
      if (unwanted <= 0)
        {
          length = find_end (self);
          break;
        }
    }
  self->given = length;
  *passage = (NewsSpeechPassage){ self->start, self->start + length * FRAME_MILLISECONDS,
                                  self->samples, (gsize) length * FRAME };
  return TRUE;
}
