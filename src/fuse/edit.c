/* Changes made through the views: corrections, and whatever a directory's kind accepts. Everything
 * else is EPERM. Each has taken effect in the whole tree by the time it is answered. */

#include "fs-layout/attributes.h"
#include "fs-layout/views/tags.h"
#include "fuse/inodes.h"
#include "fuse/names.h"
#include "fuse/notifier.h"
#include "fuse/refresh.h"
#include "fuse/views.h"
#include "ingest/corrections.h"
#include "render/naming.h"

#include <fcntl.h>
#include <sys/xattr.h>

/* A view that takes files wants their name or a few lines. Of a copied video the rest is let go. */
#define MAX_DRAFT_BYTES (1024 * 1024)

static gboolean
allow (NewsVisit *visit, gboolean is_allowed)
{
  return is_allowed || news_fail (&visit->error, NEWS_ERROR_DENIED, "That cannot be changed");
}

/* Passes on whether the change was made. */
static gboolean
show (NewsVisit *visit, gboolean is_made)
{
  if (!is_made)
    return FALSE;
  news_refresher_catch_up (visit->mount->refresher);
  news_visit_read_again (visit);
  return TRUE;
}

/* Corrections. */

static gboolean
correct (NewsVisit *visit, gint64 item, const char *assignment)
{
  return show (visit, news_correct (visit->store, item, (const char *[]){ assignment, NULL },
                                    &visit->error));
}

/* The errno with which XATTR_CREATE or XATTR_REPLACE refuses, or 0. */
static int
refusal_by_flags (NewsVisit *visit, gint64 item, const char *name, int flags)
{
  g_autoptr (json_t) attributes =
      flags != 0 && visit->store != NULL ? news_item_attributes (visit->store, item, NULL) : NULL;
  if (attributes == NULL)
    return 0;
  if (json_object_get (attributes, name) != NULL)
    return (flags & XATTR_CREATE) != 0 ? EEXIST : 0;
  return (flags & XATTR_REPLACE) != 0 ? ENODATA : 0;
}

int
news_views_on_setxattr (fuse_req_t request, fuse_ino_t ino, const char *name, const char *value,
                        size_t size, int flags)
{
  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  if (!news_ino_is_item (ino) || !g_str_has_prefix (name, NEWS_ATTRIBUTE_PREFIX))
    return EPERM;
  /* Some programs count the NUL that ends a string. */
  if (size > 0 && value[size - 1] == '\0')
    size--;
  int refusal = !g_utf8_validate_len (value, size, NULL) || strchr (name, '=') != NULL
                    ? EINVAL
                    : refusal_by_flags (&visit, news_ino_item (ino), name, flags);
  if (refusal != 0)
    return refusal;
  g_autofree char *assignment =
      g_strdup_printf ("%s=%.*s", name + strlen (NEWS_ATTRIBUTE_PREFIX), (int) size, value);
  if (visit.store != NULL && correct (&visit, news_ino_item (ino), assignment))
    news_notifier_flush (visit.mount->notifier);
  return news_visit_errno (&visit);
}

/* Takes the correction back. */
int
news_views_on_removexattr (fuse_req_t request, fuse_ino_t ino, const char *name)
{
  return news_views_on_setxattr (request, ino, name, "", 0, 0);
}

static gboolean
move_node (NewsVisit *visit, const NewsNode *node, const NewsDir *to, const char *new_name)
{
  if (news_dir_name_tag (node->dir) != 0)
    return show (visit, news_name_dir_move (visit->store, node->dir, to, new_name, &visit->error));
  const char *extension;
  g_autofree char *assignment = to->kind->correction != NULL ? to->kind->correction (to) : NULL;
  return allow (visit,
                assignment != NULL && node->kind == NEWS_NODE_ITEM
                    && news_item_from_file_name (visit->store, new_name, &extension) == node->item)
         && correct (visit, node->item, assignment);
}

int
news_views_on_rename (fuse_req_t request, fuse_ino_t parent, const char *name,
                      fuse_ino_t new_parent, const char *new_name, unsigned flags)
{
  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  g_auto (NewsNode) from = { NEWS_NODE_NONE };
  g_auto (NewsNode) to = { NEWS_NODE_NONE };
  g_auto (NewsNode) node = { NEWS_NODE_NONE };
  gboolean is_moved = news_inodes_resolve (&visit, parent, &from)
                      && news_inodes_resolve (&visit, new_parent, &to)
                      && allow (&visit, (flags & ~RENAME_NOREPLACE) == 0)
                      && news_dir_lookup (visit.store, from.dir, name, &node, &visit.error)
                      && move_node (&visit, &node, to.dir, new_name);
  if (is_moved && node.kind == NEWS_NODE_DIR)
    news_inodes_note_moved (visit.mount->inodes, parent, name, new_parent, new_name);
  /* The kernel moves its entry on its own, where no later change would find it. */
  if (is_moved)
    news_notifier_queue_entry (visit.mount->notifier, new_parent, new_name);
  return news_visit_errno (&visit);
}

/* Entries that a directory's kind accepts. */

/* The entry need not be what a lookup finds from now on, so the kernel may not keep it. */
static struct fuse_entry_param
enter_once (NewsVisit *visit, fuse_ino_t parent, const NewsDir *dir, const char *name,
            NewsNode *node)
{
  node->misnamed = TRUE;
  struct fuse_entry_param entry = news_inodes_enter (visit, parent, dir, name, node);
  entry.entry_timeout = 0;
  /* Or the stat that follows a symlink's making would fail where the view lists a file instead. */
  if (node->kind == NEWS_NODE_LINK)
    entry.attr_timeout = 1;
  return entry;
}

static int
reply_made (fuse_req_t request, NewsVisit *visit, fuse_ino_t parent, const NewsDir *dir,
            const char *name, NewsNode *node)
{
  if (visit->error != NULL)
    return news_visit_errno (visit);
  struct fuse_entry_param entry = enter_once (visit, parent, dir, name, node);
  return fuse_reply_entry (request, &entry);
}

static gboolean
resolve_for_name (NewsVisit *visit, fuse_ino_t parent, const char *name, NewsNode *above)
{
  return news_inodes_resolve (visit, parent, above)
         && (g_utf8_validate (name, -1, NULL)
             || news_fail (&visit->error, NEWS_ERROR_USAGE, "The name is not UTF-8"));
}

int
news_views_on_link (fuse_req_t request, fuse_ino_t ino, fuse_ino_t parent, const char *name)
{
  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  g_auto (NewsNode) above = { NEWS_NODE_NONE };
  g_auto (NewsNode) node = { NEWS_NODE_NONE };
  if (resolve_for_name (&visit, parent, name, &above)
      && allow (&visit, above.dir->kind->link != NULL && news_ino_is_item (ino))
      && show (&visit, above.dir->kind->link (visit.store, above.dir, name, news_ino_item (ino),
                                              &visit.error)))
    news_inodes_resolve (&visit, ino, &node);
  return reply_made (request, &visit, parent, above.dir, name, &node);
}

int
news_views_on_symlink (fuse_req_t request, const char *target, fuse_ino_t parent, const char *name)
{
  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  g_auto (NewsNode) above = { NEWS_NODE_NONE };
  g_auto (NewsNode) node = news_node_for_link (g_strdup (target), 0);
  if (resolve_for_name (&visit, parent, name, &above)
      && allow (&visit, above.dir->kind->symlink != NULL))
    show (&visit, above.dir->kind->symlink (visit.store, above.dir, name, target, &visit.error));
  return reply_made (request, &visit, parent, above.dir, name, &node);
}

int
news_views_on_mkdir (fuse_req_t request, fuse_ino_t parent, const char *name,
                     mode_t mode G_GNUC_UNUSED)
{
  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  g_auto (NewsNode) above = { NEWS_NODE_NONE };
  g_auto (NewsNode) changed = { NEWS_NODE_NONE };
  g_auto (NewsNode) node = { NEWS_NODE_NONE };
  if (resolve_for_name (&visit, parent, name, &above)
      && allow (&visit, above.dir->kind->make_dir != NULL)
      && show (&visit, above.dir->kind->make_dir (visit.store, above.dir, name, &visit.error))
      && news_inodes_resolve (&visit, parent, &changed))
    news_dir_lookup (visit.store, changed.dir, name, &node, &visit.error);
  return reply_made (request, &visit, parent, above.dir, name, &node);
}

int
news_views_on_unlink (fuse_req_t request, fuse_ino_t parent, const char *name)
{
  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  g_auto (NewsNode) above = { NEWS_NODE_NONE };
  if (news_inodes_resolve (&visit, parent, &above))
    show (&visit, above.dir->kind->remove != NULL
                      ? above.dir->kind->remove (visit.store, above.dir, name, &visit.error)
                      : news_name_dir_remove (visit.store, above.dir, name,
                                              fuse_req_ctx (request)->pid, &visit.error));
  return news_visit_errno (&visit);
}

/* Drafts: files written into a directory whose kind takes them. */

/* Answers CREATE, or with no @entry OPEN. */
static int
reply_with_draft (fuse_req_t request, const struct fuse_entry_param *entry,
                  struct fuse_file_info *file, GBytes *start)
{
  NewsOpenFile *open_file = g_new0 (NewsOpenFile, 1);
  open_file->draft =
      start != NULL ? g_bytes_unref_to_array (g_bytes_ref (start)) : g_byte_array_new ();
  file->fh = GPOINTER_TO_SIZE (open_file);
  file->direct_io = TRUE;
  int result =
      entry != NULL ? fuse_reply_create (request, entry, file) : fuse_reply_open (request, file);
  if (result != 0)
    news_open_file_free (open_file);
  return result;
}

int
news_views_on_create (fuse_req_t request, fuse_ino_t parent, const char *name,
                      mode_t mode G_GNUC_UNUSED, struct fuse_file_info *file)
{
  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  g_auto (NewsNode) above = { NEWS_NODE_NONE };
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);
  if (!resolve_for_name (&visit, parent, name, &above)
      || !allow (&visit, above.dir->kind->write != NULL)
      || !show (&visit,
                above.dir->kind->write (visit.store, above.dir, name, nothing, &visit.error)))
    return news_visit_errno (&visit);
  struct fuse_entry_param entry =
      enter_once (&visit, parent, above.dir, name, &(NewsNode){ NEWS_NODE_NONE });
  return reply_with_draft (request, &entry, file, NULL);
}

/* The directory and name of a file that may be written. */
static gboolean
resolve_writable (NewsVisit *visit, fuse_ino_t ino, NewsNode *above, char **name)
{
  fuse_ino_t parent = news_inodes_parent (visit->mount->inodes, ino, name);
  return visit->store != NULL && allow (visit, *name != NULL)
         && news_inodes_resolve (visit, parent, above)
         && allow (visit, above->dir->kind->write != NULL);
}

int
news_views_open_draft (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  g_auto (NewsNode) above = { NEWS_NODE_NONE };
  g_auto (NewsNode) node = { NEWS_NODE_NONE };
  g_autofree char *name = NULL;
  if (!resolve_writable (&visit, ino, &above, &name) || !news_inodes_resolve (&visit, ino, &node))
    return news_visit_errno (&visit);
  return reply_with_draft (request, NULL, file, (file->flags & O_TRUNC) != 0 ? NULL : node.bytes);
}

/* `touch` and `cp -p` set the times and mode of what they made; that succeeds, and means nothing.
 */
int
news_views_on_setattr (fuse_req_t request, fuse_ino_t ino, struct stat *attributes G_GNUC_UNUSED,
                       int which G_GNUC_UNUSED, struct fuse_file_info *file)
{
  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  g_auto (NewsNode) above = { NEWS_NODE_NONE };
  g_autofree char *name = NULL;
  if (resolve_writable (&visit, ino, &above, &name))
    return news_views_on_getattr (request, ino, file);
  return news_visit_errno (&visit);
}

int
news_views_on_write (fuse_req_t request, fuse_ino_t ino G_GNUC_UNUSED, const char *data,
                     size_t size, off_t offset, struct fuse_file_info *file)
{
  NewsOpenFile *open_file = news_file_handle (file);
  GByteArray *draft = open_file->draft;
  g_mutex_lock (&open_file->lock);
  gsize start = MIN ((gsize) offset, draft->len);
  gsize kept = offset < MAX_DRAFT_BYTES ? MIN (size, MAX_DRAFT_BYTES - (gsize) offset) : 0;
  g_byte_array_set_size (draft, MAX (draft->len, start + kept));
  if (kept > 0)
    memcpy (draft->data + start, data, kept);
  open_file->is_dirty = TRUE;
  g_mutex_unlock (&open_file->lock);
  return fuse_reply_write (request, size);
}

/* Not at RELEASE, whose errors reach nobody. */
int
news_views_on_flush (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  NewsOpenFile *open_file = news_file_handle (file);
  g_mutex_lock (&open_file->lock);
  g_autoptr (GBytes) content =
      open_file->is_dirty ? g_bytes_new (open_file->draft->data, open_file->draft->len) : NULL;
  open_file->is_dirty = FALSE;
  g_mutex_unlock (&open_file->lock);

  g_auto (NewsVisit) visit = news_visit_begin (fuse_req_userdata (request));
  g_auto (NewsNode) above = { NEWS_NODE_NONE };
  g_autofree char *name = NULL;
  if (content != NULL && resolve_writable (&visit, ino, &above, &name))
    show (&visit, above.dir->kind->write (visit.store, above.dir, name, content, &visit.error));
  return news_visit_errno (&visit);
}
