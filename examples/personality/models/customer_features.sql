-- One row for each customer. Cluster names are made from these column names, so they are words.
with
    customers as (
        select
            id as customer_id,
            income,
            -- Ages are as of 2021, to match the published analysis of this data.
            2021 - year_birth as age,
            case
                when education = 'Graduation'
                then 0
                when education in ('Master', 'PhD')
                then 1
                when education in ('Basic', '2n Cycle')
                then 2
            end as education_code,
            cast(marital_status in ('Married', 'Together') as integer) as has_partner,
            kidhome as young_children,
            teenhome as teenagers,
            kidhome + teenhome as children,
            date_diff('day', dt_customer, max(dt_customer) over ()) as tenure,
            recency as recency_days,
            mntwines as wine_spend,
            mntfruits as fruit_spend,
            mntmeatproducts as meat_spend,
            mntfishproducts as fish_spend,
            mntsweetproducts as sweets_spend,
            mntgoldprods as gold_spend,
            numdealspurchases as discount_purchases,
            numwebpurchases as web_purchases,
            numcatalogpurchases as catalog_purchases,
            numstorepurchases as store_purchases,
            numwebvisitsmonth as web_visits,
            acceptedcmp1 as accepted_campaign_1,
            acceptedcmp2 as accepted_campaign_2,
            acceptedcmp3 as accepted_campaign_3,
            acceptedcmp4 as accepted_campaign_4,
            acceptedcmp5 as accepted_campaign_5,
            acceptedcmp1
            + acceptedcmp2
            + acceptedcmp3
            + acceptedcmp4
            + acceptedcmp5 as campaigns_accepted,
            response as accepted_last_campaign,
            complain as has_complained
        from {{ ref("raw_customers") }}
    )

select
    *,
    wine_spend + fruit_spend + meat_spend + fish_spend + sweets_spend + gold_spend as spend,
    1 + has_partner + children as family_size,
    cast(children > 0 as integer) as has_children
from customers
-- Leaves out empty incomes, births in 1900 or earlier, and one income of 666,666.
where age < 90 and income < 600000
