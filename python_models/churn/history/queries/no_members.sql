select
    null::string as campaign,
    null::date as started_on,
    null::date as ends_on,
    null::string as customer_id,
    null::string as action,
    null::boolean as is_control,
    null::double as churn_probability,
    null::double as customer_value,
    null::double as cost
where false
