-- Each pair of an id and an email, with its latest name and what each column says of consent.
select
    given_id,
    email,
    file_number,
    min({{ day }}) as first_on,
    max({{ day }}) as last_on,
    {%- for each in consents %}
    bool_or({{ each.column }}) as {{ each.column }}_no,
    max(if({{ each.column }}, {{ day }}, null)) as {{ each.column }}_no_on,
    bool_or(not {{ each.column }}) as {{ each.column }}_yes,
    min(if(not {{ each.column }}, {{ day }}, null)) as {{ each.column }}_yes_from,
    max(if(not {{ each.column }}, {{ day }}, null)) as {{ each.column }}_yes_on,
    {%- endfor %}
    max_by(name, (coalesce({{ day }}, date '1000-01-01'), name)) filter (where name is not null) as name
from {{ rows }}
where coalesce(given_id, email) is not null
group by given_id, email, file_number
