{{
    config(
        post_hook="{{ segmentation.seg_describe_attributes(segmentation.seg_recipient_attributes()) }}"
    )
}}

with
    people as (select * from {{ ref("int_seg__campaign_people") }} where arm = 'treatment'),

    customers as (select * from {{ ref("seg_customers") }} where can_contact)

select
    people.campaign,
    people.customer_id,
    people.rank,
    customers.favourite_product
    {% for attribute in seg_recipient_attributes() %}
        , customers.{{ attribute.source_column }} as {{ attribute.column }}
    {% endfor %}
from people
inner join customers on people.customer_id = customers.customer_id
