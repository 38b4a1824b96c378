#include "fuse/inodes.h"

#include <unistd.h>

/* Each has a page cache of its own, so those that a burst of requests opened are not all kept. */
#define MAX_IDLE_STORES 6

/* Takes @store, which may be NULL. */
static void
leave (NewsMount *mount, NewsStore *store)
{
  g_mutex_lock (&mount->lock);
  mount->visits--;
  if (store != NULL)
    g_queue_push_head (&mount->idle_stores, store);
  g_autoptr (NewsStore) spare G_GNUC_UNUSED =
      mount->idle_stores.length > MAX_IDLE_STORES ? g_queue_pop_tail (&mount->idle_stores) : NULL;
  g_mutex_unlock (&mount->lock);
}

NewsVisit
news_visit_begin (NewsMount *mount)
{
  NewsVisit visit = { mount, .generation = news_inodes_generation (mount->inodes) };
  g_mutex_lock (&mount->lock);
  visit.store = g_queue_pop_head (&mount->idle_stores);
  mount->visits++;
  g_mutex_unlock (&mount->lock);
  if (visit.store != NULL)
    return visit;

  visit.is_stopgap =
      !g_atomic_int_get (&mount->is_standing_by) && access (mount->store_dir, W_OK) != 0;
  if ((visit.store = news_store_open (mount->store_dir, &visit.error)) == NULL)
    leave (mount, NULL);
  return visit;
}

NewsVisit
news_visit_begin_reading (NewsMount *mount)
{
  NewsVisit visit = news_visit_begin (mount);
  if (visit.store != NULL)
    news_visit_read_again (&visit);
  return visit;
}

void
news_visit_read_again (NewsVisit *visit)
{
  if (visit->is_reading)
    news_store_end_reading (visit->store);
  visit->generation = news_inodes_generation (visit->mount->inodes);
  news_store_begin_reading (visit->store);
  visit->is_reading = TRUE;
}

void
news_visit_end (NewsVisit *visit)
{
  g_clear_error (&visit->error);
  if (visit->store == NULL)
    return;
  news_db_ok (visit->store, NULL); /* so that no fault reaches the handle's next visit */
  if (visit->is_reading)
    news_store_end_reading (visit->store);
  if (visit->is_stopgap)
    g_clear_pointer (&visit->store, news_store_close);
  leave (visit->mount, g_steal_pointer (&visit->store));
}

int
news_visit_errno (const NewsVisit *visit)
{
  static const int numbers[] = {
    [NEWS_ERROR_USAGE] = EINVAL, [NEWS_ERROR_INVALID] = EINVAL,   [NEWS_ERROR_UNSUPPORTED] = EINVAL,
    [NEWS_ERROR_LIMIT] = EFBIG,  [NEWS_ERROR_NOT_FOUND] = ENOENT, [NEWS_ERROR_EXISTS] = EEXIST,
    [NEWS_ERROR_DENIED] = EPERM, [NEWS_ERROR_FULL] = ENOSPC,      [NEWS_ERROR_READ_ONLY] = EROFS,
  };
  const GError *error = visit->error;
  if (error == NULL)
    return 0;
  if (error->domain == NEWS_ERROR && (gsize) error->code < G_N_ELEMENTS (numbers)
      && numbers[error->code] != 0)
    return numbers[error->code];
  g_printerr ("newsfs: %s\n", error->message);
  return EIO;
}

int
news_reply_attribute (fuse_req_t request, size_t room, const char *value, gsize length)
{
  if (room == 0)
    return fuse_reply_xattr (request, length);
  return length > room ? ERANGE : fuse_reply_buf (request, value, length);
}

int
news_reply_from_fd (fuse_req_t request, int fd, size_t size, off_t offset)
{
  struct fuse_bufvec data = FUSE_BUFVEC_INIT (size);
  data.buf[0].flags = FUSE_BUF_IS_FD | FUSE_BUF_FD_SEEK;
  data.buf[0].fd = fd;
  data.buf[0].pos = offset;
  return fuse_reply_data (request, &data, 0);
}
