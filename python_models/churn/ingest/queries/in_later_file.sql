case
    when file_number < max(file_number) over (
        partition by
            customer_id, order_date, ltrim(order_id, '0'), ltrim(product_id, '0'),
            if(order_id is null, date_text, null), if(order_id is null, amount, sign(amount))
    ) then 'also in a later file'
end
