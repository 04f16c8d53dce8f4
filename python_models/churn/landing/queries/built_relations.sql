select
    concat('drop ', if(table_type = 'VIEW', 'view', 'table'), ' main."', replace(table_name, '"', '""'), '"')
        as drop_statement
from information_schema.tables
where table_catalog = current_database() and table_schema = 'main'
