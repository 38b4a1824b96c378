/* Reading files in the views.
 *
 * An open file reads as one version from end to end. Each edition of an item is an inode with pages
 * of its own. The first OPEN of a short one puts it whole into the kernel's page cache, which saves
 * the round trips of READ and of the GETATTR that follows one, and later opens do not read the
 * catalogue. An OPEN holds on to the content whenever that is at hand. Generated files bypass the
 * page cache. */

#include "base/thread.h"
#include "fs-layout/reading.h"
#include "fuse/inodes.h"
#include "fuse/notifier.h"
#include "fuse/views.h"

#include <fcntl.h>

#define MAX_PUSHED_BYTES (64 * 1024)

void
news_open_file_free (NewsOpenFile *open_file)
{
  if (open_file == NULL)
    return;
  g_clear_pointer (&open_file->blob, news_blob_close);
  g_clear_pointer (&open_file->draft, g_byte_array_unref);
  g_free (open_file);
}

static void
push (NewsVisit *visit, fuse_ino_t ino, NewsBlob *blob)
{
  gsize size = news_blob_size (blob);
  if (size == 0)
    return;
  g_autofree char *content = g_malloc (size);
  struct fuse_bufvec data = FUSE_BUFVEC_INIT (size);
  data.buf[0].mem = content;
  if (news_blob_read (blob, content, size, 0, NULL) != (gssize) size)
    return;
  fuse_lowlevel_notify_store (visit->mount->session, ino, 0, &data, FUSE_BUF_NO_SPLICE);
  g_autoptr (GBytes) bytes = g_bytes_new_take (g_steal_pointer (&content), size);
  news_inodes_keep_content (visit->mount->inodes, ino, bytes);
  /* A commit may have hidden the item just before its text went in. */
  if (visit->generation != news_inodes_generation (visit->mount->inodes))
    news_notifier_drop_inode (visit->mount->notifier, ino);
}

/* These two return 0 or an errno. After ESTALE from OPEN the kernel looks the name up again. */
static int
open_edition (NewsVisit *visit, fuse_ino_t ino, NewsOpenFile *open_file)
{
  guint32 edition;
  g_autoptr (NewsBlob) blob = news_item_open (visit->store, news_ino_item (ino),
                                              news_ino_quality (ino), &edition, &visit->error);
  if (blob == NULL)
    return news_visit_errno (visit);
  if (news_file_ino (news_ino_file (ino), edition) != ino)
    return ESTALE;
  open_file->blob = g_steal_pointer (&blob);
  open_file->generation = visit->generation;
  return 0;
}

static int
open_item (NewsVisit *visit, fuse_req_t request, fuse_ino_t ino, NewsOpenFile *open_file)
{
  NewsInodes *inodes = visit->mount->inodes;
  if (visit->store == NULL)
    return news_visit_errno (visit);
  if (news_inodes_note_opened (inodes, ino))
    {
      open_file->blob = news_inodes_recent_content (inodes, ino);
      open_file->generation = visit->generation;
    }
  else
    {
      news_visit_read_again (visit);
      int failure = open_edition (visit, ino, open_file);
      if (failure == 0 && news_blob_size (open_file->blob) <= MAX_PUSHED_BYTES)
        push (visit, ino, open_file->blob);
      else
        news_inodes_note_unopened (inodes, ino);
      if (failure != 0)
        return failure;
    }
  news_reading_opened (news_ino_item (ino), fuse_req_ctx (request)->pid);
  return 0;
}

static gboolean
open_generated (NewsVisit *visit, fuse_req_t request, fuse_ino_t ino, NewsOpenFile *open_file,
                struct fuse_file_info *file)
{
  g_auto (NewsNode) node = { NEWS_NODE_NONE };
  if (visit->store != NULL)
    news_visit_read_again (visit);
  if (!news_inodes_resolve (visit, ino, &node))
    return FALSE;
  file->direct_io = TRUE;
  open_file->blob = news_node_open (visit->store, &node, &visit->error);
  if (open_file->blob != NULL && node.item != 0)
    news_reading_opened (node.item, fuse_req_ctx (request)->pid);
  return open_file->blob != NULL;
}

int
news_views_on_open (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  if ((file->flags & O_ACCMODE) != O_RDONLY || (file->flags & O_TRUNC) != 0)
    return news_views_open_draft (request, ino, file);
  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  NewsOpenFile *open_file = g_new0 (NewsOpenFile, 1);
  file->fh = GPOINTER_TO_SIZE (open_file);
  file->keep_cache = news_ino_is_item (ino);
  file->noflush = TRUE;
  int failure = 0;
  if (news_ino_is_item (ino))
    failure = open_item (&visit, request, ino, open_file);
  else if (!open_generated (&visit, request, ino, open_file, file))
    failure = news_visit_errno (&visit);
  int result = failure ?: fuse_reply_open (request, file);
  if (result != 0)
    news_open_file_free (open_file);
  return result;
}

/* A reader loses an item that is hidden. One that relied on the page cache, and finds its pages
 * evicted and the item changed, gets ESTALE. Returns 0 or an errno. */
static int
check_item (NewsMount *mount, fuse_ino_t ino, NewsOpenFile *open_file)
{
  if (open_file->blob != NULL && open_file->generation == news_inodes_generation (mount->inodes))
    return 0;
  g_auto (NewsVisit) visit = news_visit_begin_reading (mount);
  if (visit.store != NULL && open_file->blob == NULL)
    return open_edition (&visit, ino, open_file);
  g_auto (NewsEntry) entry = { 0 };
  if (visit.store != NULL
      && news_entry_load (visit.store, news_ino_item (ino), &entry, &visit.error))
    open_file->generation = visit.generation;
  return news_visit_errno (&visit);
}

static int
reply_from_blob (fuse_req_t request, NewsBlob *blob, size_t size, off_t offset)
{
  size = MIN (size, news_blob_size (blob) - MIN ((guint64) offset, news_blob_size (blob)));
  if (news_blob_fd (blob) >= 0)
    return news_reply_from_fd (request, news_blob_fd (blob), size, offset);
  g_auto (NewsVisit) visit = { fuse_req_userdata (request) };
  g_autofree char *buffer = g_malloc (size + 1);
  gssize length = size > 0 ? news_blob_read (blob, buffer, size, offset, &visit.error) : 0;
  if (length >= 0)
    return fuse_reply_buf (request, buffer, length);
  return news_visit_errno (&visit);
}

int
news_views_on_read (fuse_req_t request, fuse_ino_t ino, size_t size, off_t offset,
                    struct fuse_file_info *file)
{
  NewsOpenFile *open_file = news_file_handle (file);
  NEWS_LOCKED (open_file);
  int failure =
      news_ino_is_item (ino) ? check_item (fuse_req_userdata (request), ino, open_file) : 0;
  if (failure != 0)
    return failure;
  return open_file->blob != NULL ? reply_from_blob (request, open_file->blob, size, offset)
                                 : fuse_reply_buf (request, NULL, 0);
}

int
news_views_on_release (fuse_req_t request G_GNUC_UNUSED, fuse_ino_t ino G_GNUC_UNUSED,
                       struct fuse_file_info *file)
{
  NewsOpenFile *open_file = news_file_handle (file);
  /* The last READ has been answered, but its thread may not have let go yet. */
  g_mutex_lock (&open_file->lock);
  g_mutex_unlock (&open_file->lock);
  news_open_file_free (open_file);
  return 0;
}
