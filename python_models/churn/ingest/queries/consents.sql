-- What each column says of each id and each email. An unticked opt-out is no consent that `is_given`.
select
    null::varchar as name, null::varchar as source, null::boolean as is_opt_out,
    null::boolean as is_given, null::date as first_on, null::date as last_on,
    null::integer as file_number
where false
{%- for role, consents in inputs.items() %}
{%- for each in consents %}
{%- for name in ('given_id', 'email') %}
{%- set source = (role ~ ':' ~ each.column) | literal %}
union all
select {{ name }}, {{ source }}, true, false, {{ each.column }}_no_on, {{ each.column }}_no_on, file_number
from people_{{ role }}
where {{ each.column }}_no and {{ name }} is not null
union all
select
    {{ name }}, {{ source }}, false, {{ each.role == 'accepts_marketing' }},
    {{ each.column }}_yes_from, {{ each.column }}_yes_on, file_number
from people_{{ role }}
where {{ each.column }}_yes and {{ name }} is not null
{%- endfor %}
{%- endfor %}
{%- endfor %}
