#include "ingest/read/page/roles.h"

#include <string.h>

#define MAX_WORD 24

/* Chinese sites also name things in pinyin. */
static const struct
{
  PageRole role;
  const char *words;
} vocabulary[] = {
  { PAGE_ROLE_FURNITURE,
    "nav navbar navigation menu submenu breadcrumb breadcrumbs crumb crumbs pagination pager "
    "footer foot sidebar aside toolbar skip promo promotion dfp "
    "outbrain taboola related recommend recommended recommendations recirc recirculation trending "
    "popular teaser teasers newsletter signup login donate donation "
    "caption captions credit credits copyright disclaimer disclosure cookie cookies consent gdpr "
    "modal popup tooltip dropdown bio nocontent visually visuallyhidden qrcode ewm "
    "cta xgxw tuijian fenxiang banquan" },
  { PAGE_ROLE_FURNITURE | PAGE_ROLE_MASTHEAD, "masthead" },
  { PAGE_ROLE_MASTHEAD, "today topbar clock weather" },
  { PAGE_ROLE_FURNITURE | PAGE_ROLE_REST, "readmore" },
  { PAGE_ROLE_REST, "more rest remaining remainder continued continuation expand expandable "
                    "expanded collapsed collapsible paywall paywalled after below" },
  { PAGE_ROLE_POST, "tweet twitter instagram weibo bluesky mastodon tiktok" },
  { PAGE_ROLE_SMALL_FURNITURE | PAGE_ROLE_ADVERT,
    "ad ads adv advert adverts advertisement advertising sponsor sponsored" },
  { PAGE_ROLE_SMALL_FURNITURE,
    "rail widget tools banner "
    "prev previous next share shares sharing sharedaddy social follow subscribe subscription "
    "gallery slideshow carousel tags keywords topics button btn meta metadata print vote rating "
    "statement editor sr" },
  { PAGE_ROLE_COMMENTS, "comment comments commentlist disqus replies respond pinglun" },
  { PAGE_ROLE_FURNITURE, "byline bylines author authors" },
  { PAGE_ROLE_DATE, "date time timestamp datetime dateline published pubdate pubtime publishdate "
                    "postdate posted publish" },
  { PAGE_ROLE_SUMMARY, "summary standfirst abstract excerpt description desc zhaiyao daodu" },
  { PAGE_ROLE_TITLE, "title headline tit biaoti" },
  { PAGE_ROLE_TEXT, "content body text txt cont con" },
  { PAGE_ROLE_ARTICLE, "article story entry post news art detail rich" },
  { PAGE_ROLE_BODY, "articlebody articlecontent storybody artibody zhengwen" },
  /* What the usual Chinese publishing systems call the text. */
  { PAGE_ROLE_BODY, "trs ucap vsb zoom zoomcon fontzoom newscontent newstext endtext" },
  { PAGE_ROLE_STATE, "has no with without tag category is not" },
};

static void *
index_words (G_GNUC_UNUSED void *unused)
{
  GHashTable *index = g_hash_table_new (g_str_hash, g_str_equal);
  for (gsize i = 0; i < G_N_ELEMENTS (vocabulary); i++)
    {
      g_autofree char **words = g_strsplit (vocabulary[i].words, " ", -1);
      for (char **word = words; *word != NULL; word++)
        g_hash_table_insert (index, *word, GUINT_TO_POINTER (vocabulary[i].role));
    }
  return index;
}

/* One class: "article-body", "storyBody", "ad_slot2". Moves @name past it. */
static guint
role_of_name (GHashTable *index, const char **name)
{
  guint role = 0;
  const char *at = *name;
  while (*at != '\0' && !g_ascii_isspace (*at))
    {
      char word[MAX_WORD + 1];
      gsize length = 0;
      for (; g_ascii_isalpha (*at) && length < MAX_WORD
             && !(length > 0 && g_ascii_isupper (*at) && g_ascii_islower (at[-1]));
           at++)
        word[length++] = (char) (*at | 0x20);
      word[length] = '\0';
      if (length == 0)
        at++;
      else if (!(role & PAGE_ROLE_STATE))
        role |= GPOINTER_TO_UINT (g_hash_table_lookup (index, word));
    }
  /* "print:hidden" and "[&_a]:text-red" are styles. */
  if (memchr (*name, ':', at - *name) != NULL)
    role = 0;
  *name = at + (*at != '\0');
  if ((role & PAGE_ROLE_TEXT) && (role & PAGE_ROLE_ARTICLE)
      && !(role & (PAGE_ROLE_FURNITURE | PAGE_ROLE_SMALL_FURNITURE | PAGE_ROLE_COMMENTS)))
    role |= PAGE_ROLE_BODY;
  /* As in "TRS_Editor". */
  if (role & PAGE_ROLE_BODY)
    role &= ~PAGE_ROLE_SMALL_FURNITURE;
  return role;
}

static guint
role_of_tag (GumboTag tag)
{
  switch (tag)
    {
    case GUMBO_TAG_FOOTER:
    case GUMBO_TAG_HEADER:
    case GUMBO_TAG_NAV:
      return PAGE_ROLE_FURNITURE | PAGE_ROLE_MASTHEAD;
    case GUMBO_TAG_ASIDE:
    case GUMBO_TAG_FIGCAPTION:
    case GUMBO_TAG_FIGURE:
    case GUMBO_TAG_FORM:
    case GUMBO_TAG_LABEL:
    case GUMBO_TAG_MENU:
      return PAGE_ROLE_FURNITURE;
    case GUMBO_TAG_TIME:
      return PAGE_ROLE_DATE;
    default:
      return 0;
    }
}

static guint
role_of_element (GHashTable *index, const PageElement *element)
{
  static const char *const attributes[] = { "class", "id", "role", "itemprop" };
  guint role = role_of_tag (element->tag);
  for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++)
    for (const char *name = page_attribute (element, attributes[i]); *name != '\0';)
      role |= role_of_name (index, &name);
  return role;
}

/* A quoted post or a table is text, though it is wrapped in a "figure" or a "social-embed". */
static void
clear_wrappers (PageElement *inner)
{
  PageElement *element = inner;
  for (int depth = 0; depth < 4; depth++, element = element->parent)
    {
      if (element->first_block < inner->first_block || element->end_block > inner->end_block + 1)
        break;
      element->roles &= ~PAGE_ROLE_SMALL_FURNITURE;
      if (element->tag == GUMBO_TAG_FIGURE)
        element->roles &= ~PAGE_ROLE_FURNITURE;
    }
}

void
page_find_roles (const PageDocument *document)
{
  static GOnce once = G_ONCE_INIT;
  GHashTable *index = g_once (&once, index_words, NULL);
  for (PageElement *element = document->root + 1; element < document->root->end; element++)
    {
      if (element->text_end > element->text_start && element->tag != GUMBO_TAG_BODY)
        element->roles = role_of_element (index, element);
      if ((element->tag == GUMBO_TAG_BLOCKQUOTE && (element->roles & PAGE_ROLE_POST))
          || (element->tag == GUMBO_TAG_TABLE && element->parent->tag == GUMBO_TAG_FIGURE))
        clear_wrappers (element);
    }
}
