/* Names, attributes and listings in the views. Directories are never opened: the kernel keeps their
 * listings, and a listing resumes by key, so it needs no handle. */

#include "fs-layout/attributes.h"
#include "fuse/folders.h"
#include "fuse/inodes.h"
#include "fuse/views.h"

#include <unistd.h>

/* Offsets are keys, after those of "." and "..". */
#define DOT_ENTRIES 2

static struct fuse_entry_param
enter (NewsVisit *visit, fuse_ino_t parent, const NewsDir *dir, const char *name,
       const NewsNode *node)
{
  if (node->kind == NEWS_NODE_INBOX || node->kind == NEWS_NODE_REJECTED)
    return news_folders_enter_top (visit->mount->folders, node->kind);
  return news_inodes_enter (visit, parent, dir, name, node);
}

int
news_views_on_lookup (fuse_req_t request, fuse_ino_t parent, const char *name)
{
  g_auto (NewsVisit) visit = news_visit_begin_reading (fuse_req_userdata (request));
  g_auto (NewsNode) above = { NEWS_NODE_NONE };
  g_auto (NewsNode) node = { NEWS_NODE_NONE };
  if (!news_inodes_resolve (&visit, parent, &above)
      || !news_inodes_lookup (&visit, parent, above.dir, name, &node))
    return news_visit_errno (&visit);
  struct fuse_entry_param entry = enter (&visit, parent, above.dir, name, &node);
  return fuse_reply_entry (request, &entry);
}

int
news_views_on_getattr (fuse_req_t request, fuse_ino_t ino,
                       struct fuse_file_info *file G_GNUC_UNUSED)
{
  NewsMount *mount = fuse_req_userdata (request);
  struct fuse_entry_param entry;
  if (!news_inodes_describe_unchanged (mount, ino, &entry))
    {
      g_auto (NewsVisit) visit = news_visit_begin_reading (mount);
      g_auto (NewsNode) node = { NEWS_NODE_NONE };
      if (!news_inodes_is_draft (mount->inodes, ino))
        news_inodes_resolve (&visit, ino, &node);
      if (visit.error != NULL)
        return news_visit_errno (&visit);
      entry = news_inodes_describe (&visit, ino, &node);
    }
  return fuse_reply_attr (request, &entry.attr, entry.attr_timeout);
}

int
news_views_on_readlink (fuse_req_t request, fuse_ino_t ino)
{
  g_auto (NewsVisit) visit = news_visit_begin_reading (fuse_req_userdata (request));
  g_auto (NewsNode) node = { NEWS_NODE_NONE };
  if (news_inodes_resolve (&visit, ino, &node))
    return fuse_reply_buf (request, g_bytes_get_data (node.bytes, NULL), node.size);
  return news_visit_errno (&visit);
}

typedef struct
{
  NewsListing listing;
  fuse_req_t request;
  NewsVisit *visit;
  fuse_ino_t ino;
  const NewsDir *dir;
  char *buffer;
  gsize size;
  gsize used;
} Page;

static void
append_entry (Page *page, const char *name, const struct fuse_entry_param *entry, off_t next)
{
  page->used += fuse_add_direntry_plus (page->request, page->buffer + page->used,
                                        page->size - page->used, name, entry, next);
}

static gboolean
take_entry (NewsListing *listing, guint64 key, const char *name, const NewsNode *node)
{
  Page *page = (Page *) listing;
  /* Only an entry that fits may be counted as the kernel's. */
  if (fuse_add_direntry_plus (page->request, NULL, 0, name, NULL, 0) > page->size - page->used)
    return FALSE;
  struct fuse_entry_param entry = enter (page->visit, page->ino, page->dir, name, node);
  if (entry.ino != 0)
    append_entry (page, name, &entry, (off_t) key + DOT_ENTRIES);
  return TRUE;
}

static void
append_dots (Page *page, off_t offset)
{
  struct fuse_entry_param entry = { .attr = { .st_ino = page->ino, .st_mode = S_IFDIR } };
  if (offset < 1)
    append_entry (page, ".", &entry, 1);
  entry.attr.st_ino = news_inodes_parent (page->visit->mount->inodes, page->ino, NULL);
  if (offset < 2)
    append_entry (page, "..", &entry, 2);
}

int
news_views_on_readdirplus (fuse_req_t request, fuse_ino_t ino, size_t size, off_t offset,
                           struct fuse_file_info *file G_GNUC_UNUSED)
{
  NewsMount *mount = fuse_req_userdata (request);
  if (news_inodes_take_end (mount->inodes, ino, offset))
    return fuse_reply_buf (request, NULL, 0);
  g_auto (NewsVisit) visit = news_visit_begin_reading (mount);
  g_auto (NewsNode) node = { NEWS_NODE_NONE };
  g_autofree char *buffer = g_malloc (size);
  Page page = { { MAX (offset, DOT_ENTRIES) - DOT_ENTRIES, .take = take_entry },
                request,
                &visit,
                ino,
                .buffer = buffer,
                .size = size };
  if (news_inodes_resolve (&visit, ino, &node))
    {
      page.dir = node.dir;
      append_dots (&page, offset);
      news_dir_list (visit.store, node.dir, &page.listing, &visit.error);
      gboolean is_complete = visit.error == NULL && !page.listing.is_full;
      news_inodes_note_listed (&visit, ino, node.dir,
                               is_complete ? (off_t) page.listing.after + DOT_ENTRIES : 0);
    }
  /* After a fault what was counted is still sent; the next request meets the fault again. */
  if (visit.error != NULL && page.used == 0)
    return news_visit_errno (&visit);
  return fuse_reply_buf (request, buffer, page.used);
}

/* Sets *@attributes, which it leaves NULL if it returns an errno. */
static int
load_attributes (fuse_req_t request, fuse_ino_t ino, json_t **attributes)
{
  if (!news_ino_is_item (ino))
    {
      *attributes = json_object ();
      return 0;
    }
  g_auto (NewsVisit) visit = news_visit_begin_reading (fuse_req_userdata (request));
  if (visit.store != NULL)
    *attributes = news_item_attributes (visit.store, news_ino_item (ino), &visit.error);
  return news_visit_errno (&visit);
}

int
news_views_on_getxattr (fuse_req_t request, fuse_ino_t ino, const char *name, size_t size)
{
  g_autoptr (json_t) attributes = NULL;
  int failure = load_attributes (request, ino, &attributes);
  if (failure != 0)
    return failure;
  if (ino == FUSE_ROOT_ID)
    {
      g_autofree char *namespace = news_pid_namespace ();
      json_object_set_new (attributes, NEWS_PID_ATTRIBUTE, json_sprintf ("%d", getpid ()));
      json_object_set_new (attributes, NEWS_PID_NAMESPACE_ATTRIBUTE, json_string (namespace));
    }
  const json_t *value = json_object_get (attributes, name);
  if (value != NULL)
    return news_reply_attribute (request, size, json_string_value (value),
                                 json_string_length (value));
  return ENODATA;
}

int
news_views_on_listxattr (fuse_req_t request, fuse_ino_t ino, size_t size)
{
  g_autoptr (json_t) attributes = NULL;
  int failure = load_attributes (request, ino, &attributes);
  if (failure != 0)
    return failure;
  g_autoptr (GString) names = g_string_new (NULL);
  for (void *each = json_object_iter (attributes); each != NULL;
       each = json_object_iter_next (attributes, each))
    g_string_append_c (g_string_append (names, json_object_iter_key (each)), '\0');
  return news_reply_attribute (request, size, names->str, names->len);
}
