with marts as (
    select database_name, table_oid as position, table_name as mart, false as is_view, comment
    from duckdb_tables()
    union all
    select database_name, view_oid, view_name, true, comment from duckdb_views()
),

entries as (
    select mart, null as column_name, comment from marts where database_name = current_database()
    union all
    select table_name, column_name, comment from duckdb_columns()
    where database_name = current_database()
)

select
    position, mart, concat('published.main."', mart, '"') as relation, is_view, null as order_by,
    column_name, entries.comment as description
from marts
inner join entries using (mart)
where database_name = current_database() and mart not in (
    select view_name from duckdb_views() where internal
)
