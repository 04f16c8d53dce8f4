select coalesce(
    {%- if has_column and is_per_order %}
    -- A refund may include tax and shipping, which were never counted as revenue.
    sum(if(amount > 0 and abs(refunded) > amount, amount, abs(refunded))),
    {%- elif has_column %}
    sum(abs(refunded)),
    {%- else %}
    -- Where refunds have rows of their own, the status only repeats them.
    if(min(amount) >= 0, sum(amount) filter (is_refunded), 0),
    {%- endif %}
    0
)
from judged_lines
where problem is null
