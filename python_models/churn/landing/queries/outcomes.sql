insert into landed.outcomes
select customer_id, valid_from, is_churned, {{ duration }} from customer_rows where problem is null
