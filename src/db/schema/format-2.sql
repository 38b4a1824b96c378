-- The migration from format 1 to format 2, in one transaction. It must leave the tables that the
-- other scripts here make. Work that needs C is a pass in ingest/upkeep/upgrade.c.

-- Versions and holds

-- Fields and facets

-- Indexes

-- Events

-- Users and subscriptions

-- Sources and loads

-- Blobs and checksums
