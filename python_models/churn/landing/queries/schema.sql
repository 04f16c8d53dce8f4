-- Every input has its table, empty if unused, so that no model has to ask what is there.
create schema landed;

create table landed.transactions (
    customer_id varchar,
    order_date date,
    is_purchase boolean,
    amount decimal(18, 4),
    order_id varchar using compression uncompressed,  -- slow to compress, and little read
    quantity double,
    product_id varchar,
    category varchar,
    channel varchar,
    discount decimal(18, 4)
);
create table landed.customers (customer_id varchar, valid_from date);
create table landed.attributes (
    column_name varchar, header varchar, is_dated boolean, is_feature boolean
);
create table landed.contacts (
    customer_id varchar, email varchar, name varchar, do_not_contact boolean, priority integer
);
create table landed.events (
    customer_id varchar, event_date date, event_type varchar, value decimal(18, 4)
);
create table landed.outcomes (
    customer_id varchar, snapshot_date date, is_churned boolean, duration double
);
create table landed.set_aside_rows (
    input varchar, file_name varchar, file_row bigint, reason varchar, cell varchar
);
