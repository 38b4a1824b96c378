-- Finds what an item was filed under before a change.
CREATE INDEX history_by_item ON history (item);
