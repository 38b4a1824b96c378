#include "base/fields.h"

#include <string.h>

/* Numbers are part of the store's format, and shared with record.c: never renumber. New ones here
 * count from 100. */
#define AT(member, number)                                                                         \
  {                                                                                                \
    number, G_STRUCT_OFFSET (NewsRecord, member)                                                   \
  }

#define DETAIL (NEWS_IN_JSON | NEWS_IN_DETAILS | NEWS_CORRECTABLE)

static char *
day_of (const NewsRecord *record)
{
  int day = record->found.date.day;
  return day == 0 ? g_strdup ("undated")
                  : g_strdup_printf ("%04d/%02d/%02d", day / 10000, day / 100 % 100, day % 100);
}

static char *
type_of (const NewsRecord *record)
{
  return g_strdup (news_type_name (record->type));
}

static char *
ref_of (const NewsRecord *record)
{
  return g_strdup (news_record_ref (record));
}

/* What a reader's account uploaded lies in "uploads/ACCOUNT/", and others need not know whose. */
static char *
origin_of (const NewsRecord *record)
{
  const char *account = strchr (record->name ?: "", '/');
  const char *rest = account != NULL ? strchr (account + 1, '/') : NULL;
  if (rest != NULL && g_str_has_prefix (record->issuer ?: "", NEWS_UPLOADER_PREFIX))
    return g_strdup_printf ("%.*s%s", (int) (account - record->name), record->name, rest);
  return g_strdup (record->name);
}

static char *
folder_of (const NewsRecord *record)
{
  g_autofree char *origin = origin_of (record);
  g_auto (GStrv) levels = g_strsplit (origin ?: "", "/", -1);
  GString *folder = g_string_new (NULL);
  for (char **level = levels; *level != NULL && level[1] != NULL; level++)
    if (**level != '\0' && !news_is_among (*level, ". .."))
      g_string_append_printf (folder, "%s%s", folder->len > 0 ? "/" : "", *level);
  return g_string_free (folder, folder->len == 0);
}

/* clang-format off */
const NewsFieldInfo news_fields[NEWS_N_FIELDS] = {
  [NEWS_FIELD_ID] = {
    "id", "Id", "编号", NEWS_KIND_LINE, 0, AT (id, 4), .compute = ref_of, .keys = "ref 编号",
    .own_names = "id", .joint = "/",
    .synonyms = "ref guid uuid articleid newsid docid storeid goid accessionno accessionnumber "
                "proquestdocumentid 编号 編號",
  },
  [NEWS_FIELD_TITLE] = {
    "title", "Headline", "标题", NEWS_KIND_LINE, NEWS_IN_JSON | NEWS_CORRECTABLE,
    AT (title, 7), AT (found.title, 37),
    .own_names = "title 标题 標題", .synonyms = "headline 题目 題目 题名 新闻标题",
  },
  [NEWS_FIELD_BODY] = {
    "body", "Text", "正文", NEWS_KIND_PARAGRAPHS, NEWS_CORRECTABLE, AT (body, 9),
    .own_names = "body content 正文", .joint = "\n\n",
    .synonyms = "text articlebody article fulltext maintext bodytext contenttext story bodyhtml "
                "contenthtml html 内容 內容 內文 新闻内容",
  },
  [NEWS_FIELD_DATE] = {
    "date", "Date", "日期", NEWS_KIND_DATE,
    NEWS_IN_JSON | NEWS_CORRECTABLE | NEWS_LEVELS | NEWS_FIXED,
    AT (date, 17), AT (found.date, 41), .compute = day_of,
    .own_names = "date 日期",
    .synonyms = "time datetime published publishedat publishdate publisheddate pubdate "
                "datepublished datepublish publicationdate publishtime pubtime timestamp "
                "时间 時間 发布时间 發布時間 發佈時間 发布日期 發布日期 发表时间",
    .facet = NEWS_FACET_DATE, "date", "date time 时间 日期", "by-date",
    .levels = { { "year", "年" }, { "month", "月" }, { "day", "日" } },
  },
  [NEWS_FIELD_TYPE] = {
    "type", "Type", "类型", NEWS_KIND_LINE, NEWS_IN_JSON | NEWS_FIXED, .compute = type_of,
    .facet = NEWS_FACET_TYPE, "type", "type 类型",
  },
  [NEWS_FIELD_LANGUAGE] = {
    "language", "Language", "语言", NEWS_KIND_LINE, NEWS_IN_JSON | NEWS_CORRECTABLE | NEWS_FIXED,
    AT (language, 14), AT (found.language, 39),
    .own_names = "language 语言 語言", .synonyms = "lang", .joint = "-",
    .facet = NEWS_FACET_LANGUAGE, "language", "lang language 语言",
  },
  [NEWS_FIELD_SOURCE] = {
    "source", "Source", "来源", NEWS_KIND_LINE, DETAIL | NEWS_SCREENED | NEWS_MANY | NEWS_FOLDED,
    AT (source, 12),
    .own_names = "source pubtitle publicationtitle sourcename 来源 來源",
    .synonyms = "publisher publication outlet sitename 媒体 媒體 出处 出處 文献来源 报纸名称",
    .facet = NEWS_FACET_SOURCE, "source", "source 来源", "by-source", .interest = 0.3,
  },
  [NEWS_FIELD_BYLINE] = {
    "byline", "Byline", "作者", NEWS_KIND_LINE, DETAIL | NEWS_SCREENED, AT (byline, 11),
    .own_names = "byline 作者", .synonyms = "author authors by reporter 记者 記者", .joint = ", ",
    .keys = "byline author 作者",
  },
  [NEWS_FIELD_URL] = {
    "url", "URL", "链接", NEWS_KIND_LINE, DETAIL, AT (url, 13),
    .own_names = "url", .joint = "", .keys = "url 链接",
    .synonyms = "link weburl permalink documenturl 链接 連結 网址 網址 原文链接",
  },
  [NEWS_FIELD_CATEGORY] = {
    "category", "Category", "分类", NEWS_KIND_LINE, DETAIL | NEWS_LEVELS | NEWS_FOLDED,
    AT (category, 15), AT (found.category, 40),
    .own_names = "category 分类 分類", .joint = "/",
    .synonyms = "categories section 类别 類別 栏目 欄目 频道 頻道",
    .facet = NEWS_FACET_CATEGORY, "category", "category 分类 类别", "by-category", .interest = 1.5,
    .levels = { { "category", "分类" }, { "subcategory", "子分类" } },
  },
  [NEWS_FIELD_PEOPLE] = {
    "people", "People", "人物", NEWS_KIND_LIST,
    DETAIL | NEWS_SCREENED | NEWS_MANY | NEWS_FOLDED | NEWS_TRANSLATED | NEWS_SUBJECT,
    AT (people, 19), AT (found.people, 43), AT (people_mentioned, 46),
    .own_names = "people 人物", .synonyms = "person persons", .joint = ";",
    .facet = NEWS_FACET_PERSON, "person", "person 人物", "by-person", .interest = 1,
  },
  [NEWS_FIELD_ORGANISATIONS] = {
    "organisations", "Organisations", "机构", NEWS_KIND_LIST,
    DETAIL | NEWS_SCREENED | NEWS_MANY | NEWS_FOLDED | NEWS_TRANSLATED | NEWS_SUBJECT,
    AT (organisations, 100), AT (found.organisations, 101), AT (organisations_mentioned, 102),
    .own_names = "organisations organizations 机构 機構", .joint = ";",
    .synonyms = "organisation organization org orgs company companies 组织 組織 公司",
    .facet = NEWS_FACET_ORGANISATION, "organisation", "org organisation organization 机构",
    "by-organisation by-organization", .interest = 1,
  },
  [NEWS_FIELD_PLACES] = {
    "places", "Places", "地点", NEWS_KIND_LIST,
    DETAIL | NEWS_SCREENED | NEWS_LEVELS | NEWS_TRANSLATED,
    AT (places, 20), AT (found.places, 44), AT (places_mentioned, 47),
    .own_names = "places 地点 地點", .synonyms = "place location locations 地区 地區", .joint = "/",
    .facet = NEWS_FACET_PLACE, "place", "place 地点", "by-place", .interest = 0.5,
    .levels = { { "country", "国家" }, { "region", "地区" }, { "city", "城市" } },
  },
  [NEWS_FIELD_STARS] = {
    "stars", "Stars", "星级", NEWS_KIND_NUMBER, NEWS_IN_JSON | NEWS_CORRECTABLE | NEWS_FIXED,
    AT (stars, 24),
    .own_names = "stars 星级 星級", .synonyms = "importance 标签 標籤 重要性",
    .facet = NEWS_FACET_STARS, "stars", "stars 标签 星级",
  },
  [NEWS_FIELD_ABSTRACT] = {
    "abstract", "Abstract", "摘要", NEWS_KIND_LINE, NEWS_IN_JSON | NEWS_CORRECTABLE | NEWS_SCREENED,
    AT (abstract, 8), AT (found.abstract, 38),
    .own_names = "abstract 摘要",
    .synonyms = "summary description excerpt standfirst 导语 導語 简介 簡介 概要",
  },
  [NEWS_FIELD_EVENT] = {
    "event", "Event", "事件", NEWS_KIND_LINE, NEWS_IN_JSON | NEWS_CORRECTABLE | NEWS_SCREENED,
    AT (event, 16), .own_names = "event 事件",
  },
  [NEWS_FIELD_COMMENTS] = {
    "comments", "Comments", "评论", NEWS_KIND_PARAGRAPHS, NEWS_CORRECTABLE, AT (comments, 10),
    .own_names = "comments 评论 評論", .synonyms = "comment", .joint = "\n\n",
  },
  [NEWS_FIELD_ORIGIN] = {
    "origin", "Origin", "原始路径", NEWS_KIND_LINE, NEWS_IN_JSON, .compute = origin_of,
  },
  [NEWS_FIELD_FOLDER] = {
    "folder", "Folder", "文件夹", NEWS_KIND_LINE, NEWS_LEVELS, .compute = folder_of,
    .facet = NEWS_FACET_FOLDER, "folder", "folder 文件夹", "by-folder",
  },
  [NEWS_FIELD_EXTRA] = {
    "extra", "Other columns", "其他列", NEWS_KIND_COLUMNS, NEWS_IN_JSON | NEWS_SCREENED,
    AT (extra, 120),
  },
};
/* clang-format on */

const NewsFieldInfo *
news_field_after (const NewsFieldInfo *field, NewsFieldFlags wanted)
{
  while (++field < news_fields + NEWS_N_FIELDS)
    if ((field->flags & wanted) == wanted)
      return field;
  return NULL;
}

const NewsFieldInfo *
news_facet (NewsFacet facet)
{
  NEWS_EACH_FIELD (field, 0)
    if (field->facet == facet && facet != NEWS_FACET_NONE)
      return field;
  return &news_fields[NEWS_FIELD_NONE];
}

const char *
news_facet_key (NewsFacet facet)
{
  const char *keys = news_facet (facet)->keys ?: "";
  g_autofree char *first = g_strndup (keys, strcspn (keys, " "));
  return g_intern_string (first);
}

const NewsFieldInfo *
news_field_named (const char *name)
{
  NEWS_EACH_FIELD (field, 0)
    if (g_str_equal (field->name, name))
      return field;
  return NULL;
}

char *
news_field_names (NewsFieldFlags flags)
{
  GString *names = g_string_new (NULL);
  NEWS_EACH_FIELD (field, flags)
    g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", field->name);
  return g_string_free (names, FALSE);
}

gboolean
news_is_among (const char *word, const char *words)
{
  for (const char *at = words ?: ""; *at != '\0'; at += strspn (at, " "))
    {
      gsize length = strcspn (at, " ");
      if (strncmp (at, word, length) == 0 && word[length] == '\0')
        return TRUE;
      at += length;
    }
  return FALSE;
}

GPtrArray *
news_field_values (const NewsFieldInfo *field, const NewsRecord *record)
{
  NewsRecordMember shown = field->found.number != 0 ? field->found : field->stated;
  GPtrArray *values = g_ptr_array_new_with_free_func (g_free);
  char *one = NULL;
  if (field->compute != NULL)
    one = field->compute (record);
  else if (shown.number != 0 && news_field_is_text (field))
    one = g_strdup (NEWS_TEXT_AT (record, shown));
  const GPtrArray *list = field->kind == NEWS_KIND_LIST ? NEWS_LIST_AT (record, shown) : NULL;
  for (guint i = 0; list != NULL && i < list->len; i++)
    g_ptr_array_add (values, g_strdup (list->pdata[i]));
  if (one != NULL)
    g_ptr_array_add (values, one);
  return values;
}
