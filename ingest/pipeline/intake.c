#include "ingest/pipeline/intake.h"

#include "base/files.h"
#include "ingest/pipeline/cluster/answer.h"
#include "ingest/pipeline/file-names.h"

#include <fcntl.h>
#include <unistd.h>

#define MAX_HELD_WEIGHT (64 * 1024 * 1024)

static const char *const part_names[] = { "original",   "full.jpg", "thumbnail.jpg", "high.mp3",
                                          "normal.mp3", "hd.flv",   "normal.flv",    NULL };

static gboolean
fail_changed (GError **error)
{
  return news_fail (error, NEWS_ERROR_INCOMPLETE, "The file changed while it was being read");
}

static gboolean
read_small_file (NewsAttempt *attempt, GError **error)
{
  g_autofree char *data = g_malloc (attempt->status.st_size + 1);
  gssize got = read (attempt->fd, data, attempt->status.st_size + 1);
  if (got < 0)
    return news_fail_errno (error, "Cannot read the file");
  if (got != attempt->status.st_size)
    return fail_changed (error);
  attempt->bytes = g_bytes_new_take (g_steal_pointer (&data), got);
  close (g_steal_fd (&attempt->fd));
  return TRUE;
}

static gboolean
open_file (NewsAttempt *attempt, const char *path, GError **error)
{
  attempt->fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (attempt->fd < 0 || fstat (attempt->fd, &attempt->status) != 0)
    return news_fail_errno (error, "Cannot open the file");
  if (!S_ISREG (attempt->status.st_mode))
    return news_fail (error, NEWS_ERROR_UNSUPPORTED, "This is not an ordinary file");
  /* A worker's answer is about the file as it was then. */
  const NewsAnswer *answer = attempt->task->answer;
  if (answer != NULL && !news_file_is_unchanged (&answer->input_status, &attempt->status))
    return fail_changed (error);
  return attempt->status.st_size > NEWS_INLINE_LIMIT || read_small_file (attempt, error);
}

gboolean
news_attempt_open (NewsAttempt *attempt, NewsTask *task)
{
  *attempt = (NewsAttempt){ .task = task, .fd = -1 };
  if (task->input.bytes != NULL)
    attempt->bytes = g_bytes_ref (task->input.bytes);
  GError *error = NULL;
  if (task->path == NULL || open_file (attempt, task->path, &error))
    return TRUE;
  /* Such as too many open files, or a failing disk. */
  return news_task_fail (task, error, error->code == NEWS_ERROR_STORAGE);
}

void
news_attempt_clear (NewsAttempt *attempt)
{
  if (attempt->fd >= 0)
    close (g_steal_fd (&attempt->fd));
  g_clear_pointer (&attempt->bytes, g_bytes_unref);
}

static gboolean
check_unchanged (const NewsAttempt *attempt, GError **error)
{
  struct stat status;
  return attempt->fd < 0
         || (fstat (attempt->fd, &status) == 0
             && news_file_is_unchanged (&attempt->status, &status))
         || fail_changed (error);
}

static gboolean
fail_garbled (GError **error)
{
  return news_fail (error, NEWS_ERROR_INVALID, "The reader gave an answer that makes no sense");
}

static char *
take_file (const NewsIntake *intake, NewsTask *task, const char *name, GError **error)
{
  if (task->answer == NULL)
    return news_process_take_file (&intake->conversation.process, name, error);
  g_autoptr (GError) failure = NULL;
  char *path = news_answer_take_file (task->answer, intake->store, name, &failure);
  if (path == NULL)
    {
      /* S3 or the disk failed, unless the answer has no such file. */
      news_task_fail (task, g_error_copy (failure),
                      !g_error_matches (failure, NEWS_ERROR, NEWS_ERROR_INVALID));
      g_propagate_error (error, g_steal_pointer (&failure));
    }
  return path;
}

/* Records. */

static gboolean
is_sound (const NewsRecord *record)
{
  const char *const texts[] = { record->name,        record->id,
                                record->found.title, record->found.abstract,
                                record->source,      record->url,
                                record->body };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (texts[i] != NULL && !g_utf8_validate (texts[i], -1, NULL))
      return FALSE;
  return record->found.title != NULL && record->role <= NEWS_ROLE_SUBTITLES
         && (record->extension == NULL || strchr (record->extension, '/') == NULL);
}

/* Gives each part a path out of the process's reach; @taken maps its names to those. */
static gboolean
take_parts (const NewsIntake *intake, NewsTask *task, NewsRecord *record, GHashTable *taken,
            GError **error)
{
  for (guint i = 0; i < record->parts->len; i++)
    {
      NewsPart *part = record->parts->pdata[i];
      if (part->name == NULL || part->path == NULL || !g_strv_contains (part_names, part->name))
        return fail_garbled (error);
      NewsUpload *upload =
          task->answer != NULL ? news_answer_upload (task->answer, part->path) : NULL;
      if (upload != NULL)
        {
          g_clear_pointer (&part->path, g_free);
          news_part_set_upload (part, upload);
          continue;
        }
      char *path = g_hash_table_lookup (taken, part->path);
      if (path == NULL)
        {
          if ((path = take_file (intake, task, part->path, error)) == NULL)
            return FALSE;
          g_hash_table_insert (taken, g_strdup (part->path), path);
        }
      news_text_replace (&part->path, g_strdup (path));
      part->is_staged = FALSE;
      g_clear_pointer (&part->compressed, g_bytes_unref);
    }
  return TRUE;
}

static void
remove_and_free (gpointer path)
{
  unlink (path);
  g_free (path);
}

/* A large file is copied through its descriptor: its owner may yet rename it or write to it. */
static void
supply_original (const NewsAttempt *attempt, NewsRecord *record)
{
  if (record->original != NULL || news_record_find_part (record, "original") != NULL)
    return;
  const NewsAnswer *answer = attempt->task->answer;
  if (answer != NULL && answer->input != NULL)
    news_part_set_upload (news_record_add_part (record, "original", NULL), answer->input);
  else if (attempt->bytes != NULL)
    record->original = g_bytes_ref (attempt->bytes);
  else if (attempt->fd >= 0)
    {
      g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", attempt->fd);
      news_record_add_part (record, "original", path);
    }
}

/* A sidecar or subtitles may meet their files later, so they carry their bytes at any size. */
static gboolean
carry_describer (const NewsAttempt *attempt, NewsRecord *record)
{
  const NewsPart *part = record->role != NEWS_ROLE_ITEM && record->original == NULL
                             ? news_record_find_part (record, "original")
                             : NULL;
  if (part == NULL)
    return TRUE;
  g_autofree char *input = g_strdup_printf ("/proc/self/fd/%d", attempt->fd);
  GError *error = NULL;
  char *bytes;
  gsize size;
  if (!g_file_get_contents (part->path ?: input, &bytes, &size, NULL))
    {
      news_fail (&error, NEWS_ERROR_STORAGE, "Cannot read the file again");
      return news_task_fail (attempt->task, error, TRUE);
    }
  record->original = g_bytes_new_take (bytes, size);
  return TRUE;
}

static gboolean
stage (const NewsIntake *intake, const NewsAttempt *attempt, NewsRecord *record)
{
  GError *error = NULL;
  gboolean has_original =
      record->original != NULL || news_record_find_part (record, "original") != NULL;
  if (intake->store == NULL || !has_original || news_blobs_stage (intake->store, record, &error))
    return TRUE;
  /* The paths in the message are temporary ones, which would tell the user nothing. */
  if (error->code == NEWS_ERROR_FULL)
    news_text_replace (&error->message, g_strdup ("The store's disk is full"));
  /* A file that shrinks as it is copied is no fault of the store; news_intake_end() tells that. */
  return news_task_fail (attempt->task, error, check_unchanged (attempt, NULL));
}

static gboolean
share_original (NewsTask *task, NewsRecord *record, const NewsRecord *staged)
{
  GError *error = NULL;
  if (staged->original != NULL && record->original == NULL)
    record->original = g_bytes_ref (staged->original);
  return news_blobs_share_original (record, staged, &error) || news_task_fail (task, error, TRUE);
}

static NewsOutput *
take_record (const NewsIntake *intake, NewsAttempt *attempt, NewsCursor *body, GError **error)
{
  NewsTask *task = attempt->task;
  gboolean is_whole_file = news_cursor_number (body);
  NewsSharing sharing = news_cursor_number (body);
  gsize size = news_cursor_left (body);
  g_autoptr (NewsRecord) record = news_record_unpack (body->next, size, NULL);
  if (intake->store == NULL)
    sharing = NEWS_SHARING_NONE;
  if (record == NULL || !is_sound (record)
      || (sharing == NEWS_SHARING_GOES_ON && task->shared == NULL))
    {
      fail_garbled (error);
      return NULL;
    }

  g_autoptr (GHashTable) taken = NULL;
  if (record->parts != NULL)
    {
      taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, remove_and_free);
      if (!take_parts (intake, task, record, taken, error))
        return NULL;
    }
  if (task->record != NULL)
    {
      /* These never went to the process. */
      g_clear_pointer (&record->parts, g_ptr_array_unref);
      record->parts = g_steal_pointer (&task->record->parts);
    }
  if (record->name == NULL)
    record->name = g_strdup (task->input.name);
  news_texts_add (&record->groups, task->job->group);

  gboolean is_row = record->original != NULL;
  if (sharing != NEWS_SHARING_GOES_ON)
    supply_original (attempt, record);
  if (sharing == NEWS_SHARING_BEGINS)
    {
      NewsPart *original = news_record_find_part (record, "original")
                               ?: news_record_add_part (record, "original", NULL);
      original->is_repeat = TRUE;
      news_task_set_shared (task, news_record_new (record->type));
    }
  if ((sharing == NEWS_SHARING_GOES_ON && !share_original (task, record, task->shared))
      || !carry_describer (attempt, record) || !stage (intake, attempt, record)
      || (sharing == NEWS_SHARING_BEGINS && !share_original (task, task->shared, record))
      || (!is_row && !check_unchanged (attempt, error)))
    {
      news_blobs_discard (record);
      return NULL;
    }

  if (!is_row && record->original != NULL)
    size += g_bytes_get_size (record->original);
  NewsOutput *output = news_output_new (NEWS_OUTPUT_RECORD, task->job, size);
  output->record = g_steal_pointer (&record);
  output->is_whole_file = is_whole_file;
  return output;
}

/* Refusals, slices and members. */

/* Sets one of @bytes and @path. */
static gboolean
take_payload (const NewsIntake *intake, NewsTask *task, NewsCursor *body, GBytes **bytes,
              char **path, GError **error)
{
  g_autofree char *file = news_cursor_text (body);
  if (file != NULL)
    return (*path = take_file (intake, task, file, error)) != NULL;
  NewsCursor run = news_cursor_run (body);
  *bytes = g_bytes_new (run.next, news_cursor_left (&run));
  return !body->damaged || fail_garbled (error);
}

static NewsOutput *
take_refusal (const NewsIntake *intake, NewsTask *task, NewsCursor *body, GError **error)
{
  NewsOutput *output = news_output_new (NEWS_OUTPUT_REFUSAL, task->job, news_cursor_left (body));
  NewsRefusal *refusal = &output->refusal;
  refusal->name = news_cursor_text (body) ?: g_strdup (task->input.name);
  refusal->line = news_cursor_number (body);
  refusal->reason = news_cursor_text (body) ?: g_strdup ("No reason was given");

  g_autofree char *path = NULL;
  if (take_payload (intake, task, body, &refusal->raw, &path, error) && path != NULL)
    {
      refusal->raw = news_map_path (path, error);
      unlink (path);
    }
  if (refusal->raw == NULL || body->damaged)
    g_clear_pointer (&output, news_output_free);
  return output;
}

/* Sifts an archive's members as a dropped folder is sifted: litter goes, and so do the files of a
 * saved page. Those may come before their page, so up to a limit they are held back until the
 * archive has ended. Returns @output if it is to be read now; else takes it. */
static NewsOutput *
sift_member (NewsTask *archive, NewsOutput *output, gboolean may_hold)
{
  const NewsInput *member = &output->task->input;
  if (archive->pages == NULL)
    archive->pages = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *owner = news_name_as_page_resource (member->name, member->bytes);
  if (news_name_is_litter (member->name)
      || (owner != NULL && g_hash_table_contains (archive->pages, owner)))
    {
      news_output_free (output);
      return NULL;
    }
  if (owner != NULL && may_hold)
    {
      archive->held_weight += output->weight;
      g_queue_push_tail (&archive->held, output);
      return NULL;
    }

  g_autofree char *page = news_name_as_page (member->name);
  if (page != NULL && member->bytes != NULL && news_page_has_resources (member->bytes))
    g_hash_table_add (archive->pages, g_steal_pointer (&page));
  return output;
}

static NewsOutput *
take_child (const NewsIntake *intake, NewsTask *task, NewsCursor *body, GError **error)
{
  /* A member that lies in a file weighs too, or a large archive would be unpacked all at once. */
  NewsOutput *output = news_output_new (NEWS_OUTPUT_CHILD, task->job, news_cursor_left (body));
  NewsTask *child = output->task = news_task_new (task->job);
  news_cursor_description (body, &child->input);
  if (task->depth + 1 >= NEWS_MAX_TASK_DEPTH)
    news_fail (error, NEWS_ERROR_LIMIT, "Containers are nested past the limit of %d",
               NEWS_MAX_DEPTH);
  else if (body->damaged)
    fail_garbled (error);
  else if (take_payload (intake, task, body, &child->input.bytes, &child->path, error))
    {
      child->owns_path = child->path != NULL;
      output->weight += child->owns_path ? NEWS_MAX_CARRIED_BYTES : 0;
      child->size = output->weight;
      child->input.accept_incomplete = task->input.accept_incomplete;
      child->input.splitting = task->input.splitting;
      child->input.describe_only = task->input.describe_only;
      /* A slice has its file's name, which the user may have asked for on purpose. */
      return child->input.first_line > 0
                 ? output
                 : sift_member (task, output, task->held_weight < MAX_HELD_WEIGHT);
    }
  news_output_free (output);
  return NULL;
}

gboolean
news_intake_output (const NewsIntake *intake, NewsAttempt *attempt, NewsReply kind,
                    NewsCursor *body)
{
  NewsTask *task = attempt->task;
  GError *error = NULL;
  NewsOutput *output = NULL;
  if (kind == NEWS_REPLY_RECORD)
    output = take_record (intake, attempt, body, &error);
  else if (kind == NEWS_REPLY_REFUSAL)
    output = take_refusal (intake, task, body, &error);
  else if (kind == NEWS_REPLY_DEFER)
    output = take_child (intake, task, body, &error);
  else
    fail_garbled (&error);

  if (output != NULL)
    news_schedule_push (intake->schedule, task, output);
  return error != NULL ? news_task_fail (task, error, FALSE) : task->error == NULL;
}

void
news_intake_end (const NewsIntake *intake, NewsAttempt *attempt)
{
  NewsTask *task = attempt->task;
  for (NewsOutput *member; (member = g_queue_pop_head (&task->held)) != NULL;)
    if (sift_member (task, member, FALSE) != NULL)
      news_schedule_push (intake->schedule, task, member);

  /* Whatever else went wrong, a file that is still being written is not to blame. */
  GError *changed = NULL;
  if (!task->is_transient && !check_unchanged (attempt, &changed))
    {
      g_clear_error (&task->error);
      news_task_fail (task, changed, FALSE);
    }
  news_attempt_clear (attempt);
  g_clear_pointer (&task->answer, news_answer_free);
  news_schedule_end_task (intake->schedule, task);
}
